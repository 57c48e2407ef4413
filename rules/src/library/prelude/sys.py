"""What contest programs use of the module `sys`, other than input and output."""

maxsize = 9223372036854775807


def setrecursionlimit(_limit):
    pass


def set_int_max_str_digits(maxdigits):
    pass
