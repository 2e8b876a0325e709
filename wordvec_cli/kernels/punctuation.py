"""The punctuation that belongs to a word, as in `3.14`, `U.S.`, `C++` and `example.com`.

Each function has a word open at the end of `out[:size]`, and `place` just past a mark in the text,
which ends in white space.
"""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.characters import (
    CASED,
    DIGIT,
    HEBREW,
    KIND,
    LETTER,
    MARK,
    NEEDS_CONTEXT,
    SHIFT,
    SPACE,
    VOWEL,
    continues_character,
    encode,
    entry_at,
    find_name,
    is_ascii_digit,
    is_ascii_letter,
    starts_with,
)
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.random import U

GERSHAYIM, _MIDDLE_DOT, _DOT = 0x5F4, 0xB7, ord(".")
_LONGEST_ELIDED, _SHORTEST_SCHEME = 8, 3


@inline
def _letter_before(text: Bytes, place: int, characters: Ids) -> tuple[int, bool]:
    """The entry of what stands before `place` and any combining marks, and whether it has some."""
    has_marks = False
    while place > 0:
        place -= 1
        if not continues_character(text[U(place)]):
            entry = entry_at(text, place, characters)[0]
            if entry & KIND != MARK:
                return entry, has_marks
            has_marks = True
    return 0, has_marks


@inline
def joins(text: Bytes, start: int, place: int, mark: int, characters: Ids) -> bool:
    """Whether the mark at `start` stays between its neighbours."""
    after, following = entry_at(text, place, characters)
    if mark == _DOT or mark == ord(",") or mark == ord("-"):
        if not after & DIGIT:
            return False
    elif (mark != GERSHAYIM and mark != _MIDDLE_DOT) or after & KIND != LETTER:
        return False
    before, has_marks = _letter_before(text, start, characters)
    if mark == ord("-"):
        return before & CASED != 0
    if mark == GERSHAYIM:
        return before & after & HEBREW != 0
    if mark == _MIDDLE_DOT:
        has_marks |= entry_at(text, following, characters)[0] & KIND == MARK
        return not has_marks and before >> SHIFT | 32 == after >> SHIFT | 32 == ord("l")
    return not has_marks and before & DIGIT != 0


@inline
def _trailing_letters(out: Bytes, size: int, most: int) -> int:
    """Where the ASCII letters that end the word start."""
    start = size
    while start > max(0, size - most) and is_ascii_letter(out[U(start - 1)]):
        start -= 1
    return start


@inline
def _starts_word(out: Bytes, start: int) -> bool:
    return start == 0 or out[U(start - 1)] <= SPACE


@helper
def is_elided(out: Bytes, size: int, following: int, elided: Longs) -> bool:
    """Whether an apostrophe ends a word such as the `l` of `l'eau`."""
    if not following & VOWEL:
        return False
    start = _trailing_letters(out, size, _LONGEST_ELIDED)
    return _starts_word(out, start) and find_name(out, start, size, True, elided) >= 0


@inline
def _is_in_word(entry: int) -> bool:
    return entry & KIND == LETTER or entry & KIND == MARK


@inline
def _is_in_host(entry: int) -> bool:
    return entry & (CASED | DIGIT) != 0 and not entry & NEEDS_CONTEXT


@helper
def _host_end(text: Bytes, place: int, characters: Ids) -> tuple[int, bool]:
    """Past the name of a host, and whether it has a dot."""
    end, has_dot = place, False
    while True:
        entry, following = entry_at(text, place, characters)
        if _is_in_host(entry):
            has_dot = has_dot or text[U(end)] == _DOT
            end = following
        elif text[U(place)] != ord("-") and (text[U(place)] != _DOT or place > end):
            return end, has_dot
        place = following


@inline
def _path_end(text: Bytes, place: int, characters: Ids) -> int:
    if np.int64(text[U(place)]) not in (ord("/"), ord(":"), ord("?"), ord("#")):
        return place
    while True:
        entry, following = entry_at(text, place, characters)
        byte = np.int64(text[U(place)])
        if byte >= 0x80:
            # Chinese may follow with no space.
            if entry & KIND != LETTER or entry & NEEDS_CONTEXT:
                return place
        elif byte <= SPACE or byte in (ord("<"), ord(">"), ord('"'), ord(")"), ord("]"), ord("|")):
            return place
        place = following


@helper
def _address(
    text: Bytes, place: int, is_url: bool, characters: Ids, out: Bytes, size: int
) -> tuple[int, int]:
    """Write the host at `place` as a word of its own. The size is -1 if there is none."""
    if starts_with(text, place, b"www."):
        place += 4
    if not _is_in_host(entry_at(text, place, characters)[0]):
        return place, -1
    end, has_dot = _host_end(text, place, characters)
    # `3@1.50` is a price.
    if not is_url and (not has_dot or is_ascii_digit(text[U(end - 1)])):
        return place, -1
    if not _starts_word(out, size):
        size = encode(SPACE, out, size)
    while place < end:
        entry, place = entry_at(text, place, characters)
        size = encode(entry >> SHIFT, out, size)
    return _path_end(text, end, characters) if is_url else end, size


@helper
def _initials(text: Bytes, place: int, characters: Ids, out: Bytes, size: int) -> tuple[int, int]:
    """`U.S` and `U.S.` are one word, which ends in its dot."""
    place, before = place - 1, size
    while text[U(place)] == _DOT:
        entry, following = entry_at(text, place + 1, characters)
        if entry & KIND != LETTER or not is_ascii_letter(entry >> SHIFT):
            break
        if _is_in_word(entry_at(text, following, characters)[0]):
            break
        place, size = following, encode(entry >> SHIFT, out, encode(_DOT, out, size))
    return place, encode(_DOT, out, size) if size > before else -1


@helper
def finish_word(
    text: Bytes, place: int, mark: int, characters: Ids, out: Bytes, size: int
) -> tuple[int, int]:
    """Write the rest of a word that the mark belongs to. Returns the new place and size, or -1."""
    if mark == ord("@"):
        return _address(text, place, False, characters, out, size)
    start = _trailing_letters(out, size, _LONGEST_ELIDED)
    letters = size - start
    if mark == ord(":") and letters >= _SHORTEST_SCHEME and starts_with(text, place, b"//"):
        return _address(text, place + 2, True, characters, out, start)
    if mark == _DOT and letters == 3 and out[U(start)] | 32 == ord("w"):
        if out[U(start + 1)] | 32 == out[U(start + 2)] | 32 == ord("w"):
            return _address(text, place, True, characters, out, start)
    elif mark == ord("+") and letters and text[U(place)] == mark:
        if text[U(place + 1)] != mark and not entry_at(text, place + 1, characters)[0] & CASED:
            return place + 1, encode(mark, out, encode(mark, out, size))
    elif letters == 1 and _starts_word(out, start):
        if mark == _DOT:
            return _initials(text, place, characters, out, size)
        if mark == ord("#") and not _is_in_word(entry_at(text, place, characters)[0]):
            return place, encode(mark, out, size)
    return place, -1
