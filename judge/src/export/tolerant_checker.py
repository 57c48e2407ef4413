#!/usr/bin/env python3
"""Written by `perfectplay package`: a checker for CMS that compares numbers within a tolerance."""

import re
import sys
from pathlib import Path

TOLERANCE = None
NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?")


def agrees(index):
    expected, found = answer[index], output[index]
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(found)):
        return expected == found
    return abs(float(found) - float(expected)) <= TOLERANCE * max(1, abs(float(expected)))


answer, output = (Path(name).read_bytes().lower().split() for name in sys.argv[2:4])
is_right = len(answer) == len(output) and all(map(agrees, range(len(answer))))
print(float(is_right))
print("translate:success" if is_right else "translate:wrong", file=sys.stderr)
