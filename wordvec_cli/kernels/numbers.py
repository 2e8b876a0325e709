"""Reading rows of decimal numbers. Whatever is unusual is left to Python."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Floats, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U

_ROOM_FOR_A_DIGIT = 10**17
_POWERS_OF_TEN = 10.0 ** np.arange(64)
_NEWLINE, _RETURN, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\n\r +-.0e"
_LOWER_CASE_BIT = 32


@inline
def _digits(text: Bytes, place: int, value: int) -> tuple[int, int, int]:
    """Append the digits at `place` to `value`. Returns it, how many fitted, and where they end."""
    used = 0
    while 0 <= text[U(place)] - _ZERO < 10:
        if value < _ROOM_FOR_A_DIGIT:
            value, used = 10 * value + (text[U(place)] - _ZERO), used + 1
        place += 1
    return value, used, place


@inline
def _number(text: Bytes, place: int) -> tuple[float, int]:
    """The number at `place` and where it ends; NaN if it is not a plain one."""
    is_negative = text[U(place)] == _MINUS
    start = place + is_negative
    whole, count, place = _digits(text, start, 0)
    scale = count - (place - start)
    if text[U(place)] == _POINT:
        whole, decimals, place = _digits(text, place + 1, whole)
        count, scale = count + decimals, scale + decimals
    if text[U(place)] | _LOWER_CASE_BIT == _E:
        sign = text[U(place + 1)]
        exponent, length, place = _digits(text, place + 1 + ((sign == _MINUS) | (sign == _PLUS)), 0)
        scale += exponent if sign == _MINUS else -exponent
        count = count if length else 0
    if count == 0 or abs(scale) >= len(_POWERS_OF_TEN):
        return np.nan, place
    size = whole / _POWERS_OF_TEN[U(scale)] if scale >= 0 else whole * _POWERS_OF_TEN[U(-scale)]
    return size * (1.0 - 2.0 * is_negative), place


@kernel
def parse_rows(text: Bytes, separator: int, has_keys: bool, rows: Floats, spans: Longs) -> None:
    """Read a line, which is a key and numbers, into each of `rows`.

    A line's span is where it starts and where its key ends. The latter is -1 if the line is not
    plain, and then its row is undefined.
    """
    place = 0
    for line in range(len(spans)):
        start = place
        while has_keys and text[U(place)] != separator and text[U(place)] != _NEWLINE:
            place += 1
        key_end = place
        is_plain = key_end > start or not has_keys
        for column in range(rows.shape[1]):
            if has_keys or column:
                if text[U(place)] != separator:
                    is_plain = False
                    break
                place += 1
            value, place = _number(text, place)
            rows[U(line), U(column)] = value
            is_plain &= abs(rows[U(line), U(column)]) < np.inf
        while text[U(place)] != _NEWLINE:
            is_plain &= text[U(place)] == _SPACE or text[U(place)] == _RETURN
            place += 1
        spans[line, 0], spans[line, 1] = start, key_end if is_plain else -1
        place += 1
