"""fastText's labels on their way in, and predictions on their way out."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Floats, Ids, Longs
from wordvec_cli.kernels.characters import SPACE
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.machine import bytes_between, load_word, lowest_bit
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.words import copy_bytes

PREFIX = b"__label__"
PADDING = 64
_PREFIX_HEAD, _PREFIX_BYTES = int.from_bytes(PREFIX[:8], "little"), len(PREFIX)
_UNDERSCORE, _TAB, _NEWLINE, _POINT, _ZERO = b"_\t\n.0"
DIGITS = 6


@inline
def _is_hard_space(text: Bytes, place: int) -> bool:
    """U+00A0, which text that was pasted from a page has in place of spaces."""
    return text[U(place)] == 0xC2 and text[U(place + 1)] == 0xA0


@kernel
def take_labels(text: Bytes, labels: Bytes) -> int:
    """Move each label to `labels`, line for line, and leave spaces. Returns their size.

    PADDING spaces follow the text's last line end.
    """
    size = place = 0
    while place < len(text) - PADDING:
        underscores = bytes_between(text, place, _UNDERSCORE, _UNDERSCORE)
        skipped = lowest_bit(underscores | bytes_between(text, place, _NEWLINE, _NEWLINE))
        place += skipped
        if skipped == 64:
            continue
        if text[U(place)] == _NEWLINE:
            labels[U(size)] = _NEWLINE
            size += 1
        elif (
            load_word(text, place) == U(_PREFIX_HEAD)
            and text[U(place + _PREFIX_BYTES - 1)] == _UNDERSCORE
            and (
                place == 0 or text[U(place - 1)] <= SPACE or _is_hard_space(text, max(0, place - 2))
            )
        ):
            start = place
            while text[U(place)] > SPACE and not _is_hard_space(text, place):
                labels[U(size)], text[U(place)] = text[U(place)], SPACE
                size += place >= start + _PREFIX_BYTES
                place += 1
            labels[U(size)] = SPACE
            size += 1
            continue
        place += 1
    return size


@kernel
def spell_answers(ids: Ids, chances: Floats, utf8: Bytes, offsets: Longs, text: Bytes) -> int:
    """Write a line of `label<TAB>probability` for each row, up to its first -1. Returns the size.

    `utf8` and `text` have eight bytes to spare.
    """
    size = 0
    for row in range(len(ids)):
        start = size
        for place in range(ids.shape[1]):
            label = ids[U(row), U(place)]
            if label < 0:
                break
            length = offsets[U(label + 1)] - offsets[U(label)]
            copy_bytes(utf8, offsets[U(label)], length, text, size)
            size += length
            units = U(np.float64(chances[U(row), U(place)]) * 10**DIGITS + 0.5)
            for digit in range(DIGITS):
                text[U(size + 2 + DIGITS - digit)] = U(_ZERO) + units % U(10)
                units //= U(10)
            text[U(size)], text[U(size + 1)], text[U(size + 2)] = _TAB, U(_ZERO) + units, _POINT
            text[U(size + 3 + DIGITS)] = _TAB
            size += 4 + DIGITS
        size += size == start
        text[U(size - 1)] = _NEWLINE
    return size
