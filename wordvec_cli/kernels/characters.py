"""Reading and writing UTF-8, and the table that says what each character is."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import inline
from wordvec_cli.kernels.random import U

# A character's entry is `replacement << SHIFT | flags | kind`. Zero means not yet classified.
SHIFT, KIND = 10, 15
SEPARATOR, LETTER, MARK, JOINER, IGNORED, NEWLINE, PUNCTUATION, EMOJI, HALF_FLAG = range(1, 10)
NEEDS_CONTEXT = 16
"""The character's normal form, its lower case or its word's end depends on its neighbours."""
DIGIT, CASED, VOWEL, HEBREW, ELIDES = 32, 64, 128, 256, 512
SPACE, LINE_FEED = 32, 10
_KEY_BASE, _KEY_MASK = 131, (1 << 55) - 1


@inline
def continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@inline
def decode(text: Bytes, place: int) -> tuple[int, int]:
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
def encode(point: int, out: Bytes, size: int) -> int:
    if point < 0x80:
        out[U(size)] = point
        return size + 1
    length = 2 + (point >= 0x800) + (point >= 0x10000)
    for index in range(length - 1, 0, -1):
        out[U(size + index)] = 0x80 | point & 0x3F
        point >>= 6
    out[U(size)] = (0xF00 >> length) & 0xFF | point
    return size + length


@inline
def entry_at(text: Bytes, place: int, characters: Ids) -> tuple[int, int]:
    """The entry of the character at `place`, and where the next one starts."""
    point, length = decode(text, place)
    return np.int64(characters[U(point)]), place + length


@inline
def is_ascii_letter(point: int) -> bool:
    return ord("a") <= point | 32 <= ord("z")


@inline
def is_ascii_digit(point: int) -> bool:
    return ord("0") <= point <= ord("9")


@inline
def starts_with(text: Bytes, place: int, wanted: bytes) -> bool:
    """In either case. `wanted` is in lower case, and white space follows `place` somewhere."""
    for index in range(len(wanted)):
        byte = np.int64(text[U(place + index)])
        if (byte | 32 if is_ascii_letter(byte) else byte) != wanted[index]:
            return False
    return True


def key_of(name: str) -> int:
    """The number by which `find_name` knows an ASCII name."""
    key = 0
    for byte in name.encode():
        key = (key * _KEY_BASE + byte) & _KEY_MASK
    return key


@inline
def find_name(text: Bytes, start: int, end: int, folds_case: bool, keys: Longs) -> int:
    """The place of a name among sorted keys, or -1."""
    key = 0
    for place in range(start, end):
        key = (key * _KEY_BASE + (np.int64(text[U(place)]) | 32 * folds_case)) & _KEY_MASK
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[U(middle)] == key:
            return middle
        low, high = (middle + 1, high) if keys[U(middle)] < key else (low, middle)
    return -1
