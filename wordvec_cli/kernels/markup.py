"""Taking HTML out of text. Markup never spans a line end, and the text ends in white space."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.characters import (
    LINE_FEED,
    SPACE,
    encode,
    find_name,
    is_ascii_digit,
    is_ascii_letter,
    starts_with,
)
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import load_word, lowest_bit, store_word
from wordvec_cli.kernels.random import U

LONGEST_MARKUP = 1 << 20
_OPEN, _CLOSE, _SLASH, _AMPERSAND = ord("<"), ord(">"), ord("/"), ord("&")
_ONES = np.uint64(0x0101010101010101)
_COMMENT, _SCRIPT, _STYLE = range(3)
HIDDEN_KINDS = 3


class Names(NamedTuple):
    """As sorted keys."""

    elements: Longs
    entities: Longs
    characters: Ids
    """What each entity stands for."""


@inline
def _first_flagged(word: np.uint64, byte: int) -> np.uint64:
    """The lowest bit that is set lies in the first byte that equals `byte`."""
    difference = word ^ _ONES * U(byte)
    return (difference - _ONES) & ~difference & _ONES * U(0x80)


@inline
def _skip_blanks(text: Bytes, place: int) -> int:
    while place < len(text) - 1 and (text[U(place)] == SPACE or text[U(place)] == ord("\t")):
        place += 1
    return place


@inline
def _skip_name(text: Bytes, place: int) -> int:
    if is_ascii_letter(text[U(place)]):
        while True:
            byte = text[U(place)]
            is_inner = byte == ord("-") or byte == ord(":") or byte == ord("_")
            if not (is_ascii_letter(byte) or is_ascii_digit(byte) or is_inner):
                break
            place += 1
    return place


@inline
def _is_quote(byte: int) -> bool:
    return byte == ord('"') or byte == ord("'")


@inline
def _skip_to(text: Bytes, place: int, last: int) -> int:
    """Past the next `last`, or -1. Giving up at a `<` keeps the whole scan linear."""
    while place < len(text) and text[U(place)] != LINE_FEED and text[U(place)] != _OPEN:
        place += 1
        if text[U(place - 1)] == last:
            return place
    return -1


@inline
def _skip_value(text: Bytes, place: int) -> int:
    if _is_quote(text[U(place)]):
        return _skip_to(text, place + 1, text[U(place)])
    while True:
        byte = text[U(place)]
        if byte <= SPACE or byte in (_OPEN, _CLOSE) or _is_quote(byte):
            return place
        place += 1


@inline
def _has_namespace(text: Bytes, name: int, end: int) -> bool:
    """As Word's `o:p` and `st1:place` have, and neither `std::string` nor `mailto:ann`."""
    for place in range(name + 1, min(name + 4, end)):
        if text[U(place)] == ord(":"):
            return is_ascii_letter(text[U(place + 1)])
    return False


@helper
def _tag_end(text: Bytes, start: int, elements: Longs) -> int:
    """Past the tag at `start`, or -1. `a<b and c>d` and `List<String>` are no tags."""
    if starts_with(text, start, b"<!doctype") or starts_with(text, start, b"<?xml"):
        return _skip_to(text, start + 1, _CLOSE)
    closes = text[U(start + 1)] == _SLASH
    name = start + 1 + closes
    place = name_end = _skip_name(text, name)
    if name_end == name:
        return -1
    has_value = has_quotes = has_bare_word = False
    while True:
        word = _skip_blanks(text, place)
        place = _skip_name(text, word)
        if place == word:
            break
        equals = _skip_blanks(text, place)
        if text[U(equals)] != ord("="):
            has_bare_word = True
            continue
        value = _skip_blanks(text, equals + 1)
        has_value, has_quotes = True, has_quotes or _is_quote(text[U(value)])
        place = _skip_value(text, value)
        if place < 0:
            return -1
    is_empty = text[U(place)] == _SLASH
    place += is_empty
    if text[U(place)] != _CLOSE or (has_bare_word and not has_quotes):
        return -1
    is_marked = closes or is_empty or has_value or _has_namespace(text, name, name_end)
    if is_marked or find_name(text, name, name_end, True, elements) >= 0:
        return place + 1
    return -1


@inline
def _closing_length(text: Bytes, place: int, kind: int) -> int:
    if kind == _COMMENT:
        return 3 * starts_with(text, place, b"-->")
    if kind == _SCRIPT:
        return 9 * starts_with(text, place, b"</script>")
    return 8 * starts_with(text, place, b"</style>")


@helper
def _hidden_end(text: Bytes, start: int, kind: int, searched: Longs) -> int:
    """Past the end of a comment, a script or a style, or -1. No stretch is searched twice."""
    place, limit = max(start, searched[U(kind)]), min(start + LONGEST_MARKUP, len(text))
    while place < limit and text[U(place)] != LINE_FEED:
        length = _closing_length(text, place, kind)
        if length:
            return place + length
        place += 1
    searched[U(kind)] = place
    return -1


@inline
def _markup_end(text: Bytes, start: int, elements: Longs, searched: Longs) -> int:
    if starts_with(text, start, b"<!--"):
        return _hidden_end(text, start + 4, _COMMENT, searched)
    end = _tag_end(text, start, elements)
    if end < 0 or end - start > LONGEST_MARKUP:
        return -1
    length = _skip_name(text, start + 1) - start
    if length == 7 and starts_with(text, start, b"<script"):
        return max(end, _hidden_end(text, end, _SCRIPT, searched))
    if length == 6 and starts_with(text, start, b"<style"):
        return max(end, _hidden_end(text, end, _STYLE, searched))
    return end


@helper
def _entity(text: Bytes, start: int, names: Names) -> tuple[int, int]:
    """What the entity whose name is at `start` stands for, and where it ends; or -1."""
    is_number = text[U(start)] == ord("#")
    end = start + is_number
    while is_ascii_letter(text[U(end)]) or is_ascii_digit(text[U(end)]):
        end += 1
    if text[U(end)] != ord(";"):
        return -1, start
    found = find_name(text, start, end, False, names.entities)
    if found >= 0:
        return np.int64(names.characters[U(found)]), end + 1
    base = 16 if is_number and text[U(start + 1)] | 32 == ord("x") else 10
    first, point = start + 1 + (base == 16), 0
    if not is_number or first == end:
        return -1, start
    for place in range(first, end):
        byte = np.int64(text[U(place)])
        digit = byte - ord("0") if is_ascii_digit(byte) else (byte | 32) - ord("a") + 10
        if digit >= base:
            return -1, start
        point = min(point * base + digit, 0x110000)
    return (SPACE if 0xD800 <= point < 0xE000 or point > 0x10FFFF else point), end + 1


@kernel
def strip_markup(text: Bytes, names: Names, searched: Longs, out: Bytes) -> int:
    """Write a space for each tag and a character for each entity. Returns the size.

    `out` is as long as `text`, and `searched` has a zero for each of the HIDDEN_KINDS.
    """
    place = size = 0
    while place < len(text):
        if place + 8 <= len(text):
            word = load_word(text, place)
            store_word(out, size, word)
            flagged = _first_flagged(word, _OPEN) | _first_flagged(word, _AMPERSAND)
            if not flagged:
                place, size = place + 8, size + 8
                continue
            plain = np.int64(lowest_bit(flagged)) >> 3
            place, size = place + plain, size + plain
        point, end = -1, place
        if text[U(place)] == _OPEN:
            end = _markup_end(text, place, names.elements, searched)
            point = SPACE if end >= 0 else -1
        elif text[U(place)] == _AMPERSAND:
            point, end = _entity(text, place + 1, names)
            # Text that was escaped twice, as in `&amp;quot;`.
            while point == _AMPERSAND:
                inner, end = _entity(text, end, names)
                if inner < 0:
                    break
                point = inner
        if point < 0:
            out[U(size)] = text[U(place)]
            place, size = place + 1, size + 1
        else:
            # An entity must not add a line end or a NUL.
            place, size = end, encode(max(point, SPACE), out, size)
    return size
