"""The constants of the module `string`."""

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"


ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


ascii_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


digits = "0123456789"


hexdigits = "0123456789abcdefABCDEF"


octdigits = "01234567"


punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"


whitespace = " \t\n\r\x0b\x0c"
