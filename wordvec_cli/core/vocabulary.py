"""Words and their counts, in arrays that can be mapped straight from a file."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Any, Self, cast, overload

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.core.ordering import byte_order
from wordvec_cli.errors import WvError, quoted

_SCANS_IN_A_DICT = 30
_TAKEN_AT_ONCE = 1 << 14
_DICT_ENTRIES_PER_SEARCH = 50
"""How many words go into a dict in the time of one binary search."""


def encode_word(word: str) -> bytes:
    # Published files hold keys that were cut inside a character; they must survive a round trip.
    return word.encode("utf-8", "surrogateescape")


def decode_word(word: bytes) -> str:
    return word.decode("utf-8", "surrogateescape")


def as_key(token: object) -> str:
    """The number 17 and the text "17" are the same word."""
    if getattr(token, "ndim", None) == 0:
        token = cast(Any, token).item()
    if isinstance(token, str) or (isinstance(token, Integral) and not isinstance(token, bool)):
        return str(token)
    shown = f"{type(token).__name__} {quoted(str(token))}"
    remedy = "; drop any missing values, and make the ids integers" * isinstance(token, float)
    raise WvError(f"a word is a string or a whole number, not the {shown}{remedy}")


class Vocabulary(Sequence[str]):
    """An ordered set of words. Word `i` is `utf8[offsets[i]:offsets[i + 1]]`, in UTF-8."""

    def __init__(
        self,
        utf8: Bytes,
        offsets: Longs,
        counts: Longs,
        order: Ids | None = None,
        origin: str = "the vocabulary",
    ) -> None:
        self._origin = origin
        self._searches = 0
        self.ids: dict[str, int] | None = None
        """Each word's id, once so many were looked up that a dict pays."""
        self.utf8 = utf8
        self.offsets = offsets
        self.counts = counts
        if order is not None:
            self.order = order

    @classmethod
    def of(cls, words: Sequence[bytes], counts: Longs) -> Self:
        """Keep the given order."""
        offsets = np.zeros(len(words) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, words), np.int64, len(words)), out=offsets[1:])
        return cls(np.frombuffer(b"".join(words), np.uint8), offsets, counts)

    @classmethod
    def numbered(cls, size: int, first: int) -> Self:
        """For rows that have no names."""
        end, pieces, lengths = first + size, [], [np.zeros(1, np.int64)]
        for width in range(1, len(str(end)) + 1):
            low = max(first, 10 ** (width - 1) if width > 1 else 0)
            numbers = np.arange(low, min(end, 10**width), dtype=np.uint32)
            digits = np.empty((len(numbers), width), np.uint8)
            for place in range(width):
                digits[:, place] = numbers // 10 ** (width - 1 - place) % 10 + ord("0")
            pieces.append(digits.ravel())
            lengths.append(np.full(len(numbers), width))
        offsets = np.cumsum(np.concatenate(lengths))
        return cls(np.concatenate(pieces), offsets, np.zeros(size, np.int64))

    def with_counts(self, counts: Longs) -> Self:
        return type(self)(self.utf8, self.offsets, counts, origin=self._origin)

    @cached_property
    def order(self) -> Ids:
        """The ids in the byte order of their words: a lookup is a binary search, with no dict."""
        self._check(self.offsets)
        return byte_order(self.utf8, self.offsets).astype(np.int32)

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return f"<{len(self):,} words: {', '.join(map(repr, self[:5]))}{', ...' * (len(self) > 5)}>"

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        ids = range(len(self))[place]
        if isinstance(ids, range):
            return [decode_word(self.bytes_of(word_id)) for word_id in ids]
        return decode_word(self.bytes_of(ids))

    def __iter__(self) -> Iterator[str]:
        return map(decode_word, self.encoded())

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str | Integral) and self.find(str(word)) is not None

    def find(self, word: str | int) -> int | None:
        """The id of a word, spelled exactly."""
        word = word if type(word) is str else as_key(word)
        if self.ids is not None:
            return self.ids.get(word)
        self._searches += 1
        is_sorted = "order" in vars(self)
        if self._searches > (
            len(self) / _DICT_ENTRIES_PER_SEARCH if is_sorted else _SCANS_IN_A_DICT
        ):
            self.ids = dict(zip(self, range(len(self)), strict=True))
            return self.ids.get(word)
        wanted = encode_word(word)
        if not is_sorted:
            return self._scan(wanted)
        place = bisect_left(self.order, wanted, key=self.bytes_of)
        if place < len(self) and self.bytes_of(self.order[place]) == wanted:
            return int(self.order[place])
        return None

    def find_all(self, words: Sequence[bytes]) -> Longs:
        """The ids of many words; -1 for each that is absent."""
        if self.ids is not None or len(words) * _DICT_ENTRIES_PER_SEARCH < len(self):
            found = (self.find(decode_word(word)) for word in words)
            return np.array([-1 if word_id is None else word_id for word_id in found], np.int64)
        ids = dict(zip(self.encoded(), range(len(self)), strict=True))
        return np.array([ids.get(word, -1) for word in words], np.int64)

    def encoded(self, end: int | None = None, first: int = 0) -> list[bytes]:
        """The words from `first` to before `end`, in UTF-8."""
        offsets = self.offsets[first : None if end is None else end + 1]
        self._check(offsets)
        utf8 = self.utf8[offsets[0] : offsets[-1]].tobytes()
        return [utf8[start:stop] for start, stop in pairwise((offsets - offsets[0]).tolist())]

    def starts_with(self, prefix: bytes, end: int | None = None) -> NDArray[np.bool_]:
        """For each word before `end`."""
        self._check(offsets := self.offsets[: None if end is None else end + 1])
        is_match = np.diff(offsets) >= len(prefix)
        for place, byte in enumerate(prefix):
            is_match[is_match] = self.utf8[offsets[:-1][is_match] + place] == byte
        return is_match

    def lines(self) -> Iterator[bytes]:
        """`word<TAB>count` lines, many to a piece."""
        for first in range(0, len(self), _TAKEN_AT_ONCE):
            end = first + _TAKEN_AT_ONCE
            entries = zip(self.encoded(end, first), self.counts[first:end].tolist(), strict=True)
            yield b"".join([b"%b\t%d\n" % entry for entry in entries])

    def take(self, ids: Longs) -> Self:
        """The words with these ids, in this order."""
        self._check(self.offsets)
        lengths = self.offsets[ids + 1] - self.offsets[ids]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        utf8, shifts = np.empty(offsets[-1], np.uint8), self.offsets[ids] - offsets[:-1]
        for first in range(0, len(ids), _TAKEN_AT_ONCE):
            span = slice(first, min(first + _TAKEN_AT_ONCE, len(ids)))
            places = np.arange(offsets[span.start], offsets[span.stop])
            sources = places + np.repeat(shifts[span], lengths[span])
            utf8[offsets[span.start] : offsets[span.stop]] = self.utf8[sources]
        return type(self)(utf8, offsets, self.counts[ids])

    def ranking(self) -> Longs:
        """The ids by falling count, then by bytes: the order of every vocabulary that wv makes."""
        return self.order[np.argsort(-self.counts[self.order], kind="stable")].astype(np.int64)

    def _scan(self, wanted: bytes) -> int | None:
        """Words from another tool's file have no index, and one query is not worth making it."""
        ids = np.flatnonzero(np.diff(self.offsets) == len(wanted))
        for place, byte in enumerate(wanted):
            ids = ids[self.utf8[self.offsets[ids] + place] == byte]
        return int(ids[0]) if len(ids) else None

    def bytes_of(self, word_id: int) -> bytes:
        # A mapped file is checked only where it is read, so that opening it costs nothing.
        if 0 <= word_id < len(self.counts):
            start, end = self.offsets.item(word_id), self.offsets.item(word_id + 1)
            if 0 <= start <= end <= len(self.utf8):
                return self.utf8[start:end].tobytes()
        raise self._corrupt()

    def _check(self, offsets: Longs) -> None:
        if offsets[0] < 0 or offsets[-1] > len(self.utf8) or (offsets[1:] < offsets[:-1]).any():
            raise self._corrupt()

    def _corrupt(self) -> WvError:
        return WvError(f"{self._origin}: its word index is corrupt; copy or make the file again")
