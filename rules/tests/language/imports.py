"""What the tables in this folder may use."""

# ruff: noqa: F401, F403, UP035
import bisect
import functools
import heapq
import itertools
import math
import operator
import string
from collections import Counter, defaultdict, deque
from copy import deepcopy
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import *
from math import gcd, isqrt, lcm, prod
from typing import Iterator, List, Optional, Tuple

from perfectplay import *
