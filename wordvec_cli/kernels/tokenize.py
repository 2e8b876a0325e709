"""Cutting UTF-8 text into words, by a table that says what each character is."""

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.characters import (
    ELIDES,
    EMOJI,
    HALF_FLAG,
    IGNORED,
    JOINER,
    KIND,
    LETTER,
    MARK,
    NEEDS_CONTEXT,
    NEWLINE,
    PUNCTUATION,
    SEPARATOR,
    SHIFT,
    SPACE,
    decode,
    encode,
    entry_at,
)
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import bytes_between, load_word, lowest_bit, store_word
from wordvec_cli.kernels.punctuation import finish_word, is_elided, joins
from wordvec_cli.kernels.random import U

SPAN_GAP = 256
"""Words that need context and lie closer than this many bytes are handed back as one span."""
_ZERO_WIDTH_JOINER = 0x200D
_STRETCH = 64
# Digits and the space have the bit that lowers a letter already.
_LOWER_CASE = 0x2020202020202020


@inline
def _copy_words(text: Bytes, place: int, case_bits: int, out: Bytes, size: int) -> int:
    """Copy the ASCII words at `place` that have single spaces between them. Returns how far."""
    spaces = bytes_between(text, place, SPACE, SPACE)
    letters = bytes_between(text, place, ord("a"), ord("z"))
    letters |= bytes_between(text, place, ord("A"), ord("Z"))
    letters |= bytes_between(text, place, ord("0"), ord("9"))
    for offset in range(0, _STRETCH, 8):
        store_word(out, size + offset, load_word(text, place + offset) | U(case_bits))
    return lowest_bit(~(letters | spaces & letters << U(1)))


@helper
def _emoji(
    text: Bytes, place: int, entry: int, characters: Ids, out: Bytes, size: int
) -> tuple[int, int]:
    """Write an emoji and those that make one picture with it. Returns the new place and size."""
    size = encode(entry >> SHIFT, out, size)
    is_flag, is_joined = entry & KIND == HALF_FLAG, False
    while True:
        entry, following = entry_at(text, place, characters)
        if is_flag and entry & KIND == HALF_FLAG:
            return following, encode(entry >> SHIFT, out, size)
        if is_joined and entry & KIND == EMOJI:
            size = encode(entry >> SHIFT, out, encode(_ZERO_WIDTH_JOINER, out, size))
            is_joined = False
        elif entry >> SHIFT == _ZERO_WIDTH_JOINER and not (is_flag or is_joined):
            is_joined = True
        elif entry & KIND != IGNORED:
            return place, size
        place = following


@kernel
def find_unclassified(text: Bytes, characters: Ids, seen: NDArray[np.bool_]) -> None:
    """Mark in `seen` the characters of `text` that have no entry."""
    place = 0
    while place < len(text):
        point, length = decode(text, place)
        seen[U(point)] = characters[U(point)] == 0
        place += length


@kernel
def tokenize(
    text: Bytes, characters: Ids, plain: Bytes, elided: Longs, out: Bytes, spans: Longs
) -> tuple[int, int]:
    """Write the words of valid UTF-8, which ends in white space, with single spaces between them.

    `plain` maps the bytes that are a whole letter to their replacement, those that are a whole
    separator to a space, and the others to zero. `spans` receives the stretches of `out` that need
    context. Returns the size of the output and the number of spans; the size is -1 if a character
    is not classified. `out` is twice as long as `text`.

    A look ahead stops at a character that is not classified, so the loop is sure to meet it.
    """
    place = size = span_count = 0
    in_word = False
    case_bits = _LOWER_CASE * (plain[ord("A")] == ord("a"))
    while place < len(text):
        byte = plain[U(text[U(place)])]
        if byte > SPACE and place + _STRETCH <= len(text):
            length = _copy_words(text, place, case_bits, out, size)
            place, size = place + length, size + length
            in_word = out[U(size - 1)] != SPACE
            continue
        if byte:
            out[U(size)] = byte
            is_letter = byte != SPACE
            size += is_letter | in_word
            in_word = is_letter
            place += 1
            continue

        here = place
        entry, place = entry_at(text, place, characters)
        kind = entry & KIND
        if kind == PUNCTUATION and in_word:
            if text[U(place)] <= SPACE and entry >> SHIFT != ord("#"):
                kind = SEPARATOR
            elif joins(text, here, place, entry >> SHIFT, characters):
                kind = LETTER
            else:
                end, finished = finish_word(text, place, entry >> SHIFT, characters, out, size)
                if finished >= 0:
                    place, size = end, finished
        elif kind == JOINER and in_word:
            following = entry_at(text, place, characters)[0]
            kind = following & KIND if following & KIND in (LETTER, MARK) else SEPARATOR
            if entry & ELIDES and is_elided(out, size, following, elided):
                kind = SEPARATOR
        elif kind in (EMOJI, HALF_FLAG):
            size = encode(SPACE, out, size) if in_word else size
            place, size = _emoji(text, place, entry, characters, out, size)
            # It is open, like a finished word, only so that a space follows it.
            in_word = True
        if kind == 0:
            return -1, 0
        if kind == LETTER or (kind == MARK and in_word):
            if entry & NEEDS_CONTEXT:
                if span_count == 0 or size - spans[span_count - 1, 1] > SPAN_GAP:
                    spans[span_count, 0] = size
                    span_count += 1
                spans[span_count - 1, 1] = size
            size = encode(entry >> SHIFT, out, size)
            in_word = True
        elif kind == NEWLINE:
            size -= size > 0 and out[U(size - 1)] == SPACE
            size = encode(ord("\n"), out, size)
            in_word = False
        elif kind != IGNORED and in_word:
            size = encode(SPACE, out, size)
            in_word = False

    # Widen each span to whole words, joining those that then meet.
    merged = reached = 0
    for span in range(span_count):
        start, end = spans[span, 0], max(spans[span, 1], reached)
        if merged == 0 or start >= reached:
            while start > 0 and out[U(start - 1)] > SPACE:
                start -= 1
            spans[merged, 0] = start
            merged += 1
        while out[U(end)] > SPACE:
            end += 1
        spans[merged - 1, 1] = reached = end
    return size - (size > 0 and out[U(size - 1)] == SPACE), merged
