"""Cutting UTF-8 text into words, by a table that says what each character is."""

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U

# A character's entry is `replacement << 8 | flags | kind`. Zero means not yet classified.
SEPARATOR, LETTER, MARK, JOINER, IGNORED, NEWLINE = 1, 2, 3, 4, 5, 6
NEEDS_CONTEXT = 8
"""The character's normal form or lower case depends on its neighbours."""
_KIND = 7
_SPACE = 32
SPAN_GAP = 256
"""Words that need context and lie closer than this many bytes are handed back as one span."""


@inline
def _decode(text: Bytes, place: int) -> tuple[int, int]:
    """The code point at `place`, and its length in bytes."""
    lead = np.int64(text[U(place)])
    if lead < 0x80:
        return lead, 1
    length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    point = lead & (0x7F >> length)
    for index in range(1, length):
        point = point << 6 | text[U(place + index)] & 0x3F
    return point, length


@inline
def _encode(point: int, out: Bytes, size: int) -> int:
    if point < 0x80:
        out[U(size)] = point
        return size + 1
    length = 2 + (point >= 0x800) + (point >= 0x10000)
    for index in range(length - 1, 0, -1):
        out[U(size + index)] = 0x80 | point & 0x3F
        point >>= 6
    out[U(size)] = (0xF00 >> length) & 0xFF | point
    return size + length


@kernel
def find_unclassified(text: Bytes, characters: Ids, seen: NDArray[np.bool_]) -> None:
    """Mark in `seen` the characters of `text` that have no entry."""
    place = 0
    while place < len(text):
        point, length = _decode(text, place)
        seen[U(point)] = characters[U(point)] == 0
        place += length


@kernel
def tokenize(
    text: Bytes, characters: Ids, plain: Bytes, out: Bytes, spans: Longs
) -> tuple[int, int]:
    """Write the words of valid UTF-8, which ends in white space, with single spaces between them.

    `plain` maps the bytes that are a whole letter to their replacement, those that are a whole
    separator to a space, and the others to zero. `spans` receives the stretches of `out` that need
    context. Returns the size of the output and the number of spans; the size is -1 if a character
    is not classified.
    """
    place = size = span_count = 0
    in_word = False
    while place < len(text):
        byte = plain[U(text[U(place)])]
        if byte:
            # No branch on the kind of byte: the ends of words cannot be predicted.
            out[U(size)] = byte
            is_letter = byte != _SPACE
            size += is_letter | in_word
            in_word = is_letter
            place += 1
            continue

        point, length = _decode(text, place)
        place += length
        entry = characters[U(point)]
        kind = entry & _KIND
        if kind == JOINER and in_word:
            following = characters[U(_decode(text, place)[0])] & _KIND
            kind = following if following in (0, LETTER, MARK) else SEPARATOR
        if kind == 0:
            return -1, 0
        if kind == LETTER or (kind == MARK and in_word):
            if entry & NEEDS_CONTEXT:
                if span_count == 0 or size - spans[span_count - 1, 1] > SPAN_GAP:
                    spans[span_count, 0] = size
                    span_count += 1
                spans[span_count - 1, 1] = size
            size = _encode(entry >> 8, out, size)
            in_word = True
        elif kind == NEWLINE:
            size -= size > 0 and out[U(size - 1)] == _SPACE
            size = _encode(ord("\n"), out, size)
            in_word = False
        elif kind != IGNORED and in_word:
            size = _encode(_SPACE, out, size)
            in_word = False

    # Widen each span to whole words, joining those that then meet.
    merged = reached = 0
    for span in range(span_count):
        start, end = spans[span, 0], max(spans[span, 1], reached)
        if merged == 0 or start >= reached:
            while start > 0 and out[U(start - 1)] > _SPACE:
                start -= 1
            spans[merged, 0] = start
            merged += 1
        while out[U(end)] > _SPACE:
            end += 1
        spans[merged - 1, 1] = reached = end
    return size - (size > 0 and out[U(size - 1)] == _SPACE), merged
