"""Compressed data, known by its first bytes. No damage may pass for the end of it."""

import io
import re
from collections.abc import Callable
from typing import IO, Any

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")

_SIGNATURE = re.compile(
    rb"(?P<gz>\x1f\x8b\x08)"
    # A word may start with BZh, so the mark of a first block, or of the end, must follow.
    rb"|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))"
    rb"|(?P<xz>\xfd7zXZ\x00)"
    # pzstd starts with a skippable frame.
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_PIECE_BYTES = 1 << 17

type Read = Callable[[int], bytes]


def compression_of(start: bytes) -> str | None:
    match = _SIGNATURE.match(start)
    return match and match.lastgroup


def decompressing(read: Read, kind: str) -> IO[bytes]:
    if kind == "bz2":
        from bz2 import BZ2Decompressor

        return io.BufferedReader(_Streams(read, BZ2Decompressor))
    if kind == "xz":
        from lzma import LZMADecompressor

        return io.BufferedReader(_Streams(read, LZMADecompressor))
    from xopen import xopen

    # threads=0 keeps decompression in this process, where its failure cannot pass for an end.
    return xopen(io.BufferedReader(_Reader(read), _PIECE_BYTES), "rb", threads=0, format=kind)


class _Reader(io.RawIOBase):
    def __init__(self, read: Read) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _next(self, size: int) -> bytes:
        return self._read(size)


class _Streams(_Reader):
    """Python's own bzip2 and xz files take a damaged later stream for junk, and stop quietly."""

    def __init__(self, read: Read, new_decompressor: Callable[[], Any]) -> None:
        super().__init__(read)
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def _next(self, size: int) -> bytes:
        while True:
            packed = b""
            if self._decompressor.eof:
                if not (packed := self._after_padding()):
                    return b""
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (packed := self._read(_PIECE_BYTES)):
                raise EOFError("it ends inside a stream")
            if data := self._decompressor.decompress(packed, size):
                return data

    def _after_padding(self) -> bytes:
        """xz allows zeros after a stream, and tapes add them to any file."""
        rest: bytes = self._decompressor.unused_data
        while not (rest := rest.lstrip(b"\0")):
            if not (rest := self._read(_PIECE_BYTES)):
                break
        return rest
