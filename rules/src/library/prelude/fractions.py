"""The methods of `Fraction` that are not written in Rust."""


def Fraction__as_integer_ratio(_self):
    return _self.numerator, _self.denominator


def Fraction__is_integer(_self):
    return _self.denominator == 1
