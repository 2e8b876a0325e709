"""Zip archives, which stand for the files in them."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO

from wordvec_cli.errors import WvError
from wordvec_cli.streams.signatures import PAPERWORK, refuse_package

_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.(?!\.?/)|$)")


class Archive:
    def __init__(self, file: str | IO[bytes], name: str) -> None:
        self._name = name
        with self._explained():
            self._zip = zipfile.ZipFile(file)
        self.entries = self._zip.infolist()
        names = [entry.filename for entry in self.entries]
        refuse_package(names, name)
        self.is_matrix = {"format.npy", "shape.npy"} <= set(names)
        """SciPy saves a sparse matrix as a zip of its arrays."""
        visible = [place for place, name in enumerate(names) if not _HIDDEN.search(name)]
        self.members = sorted(visible, key=lambda place: names[place].split("/"))
        """Places among the entries: the files that a folder would give, in its order."""

    def name_of(self, member: int) -> str:
        return f"{self._name}/{self.entries[member].filename}"

    def open(self, member: int) -> IO[bytes]:
        with self._explained():
            return self._zip.open(self.entries[member])

    def only_member(self) -> int:
        names = {member: self.entries[member].filename for member in self.members}
        wanted = [one for one in names if not PAPERWORK.search(names[one])] or self.members
        if not wanted:
            raise WvError(f"{self._name}: the zip archive holds no files")
        if len(wanted) > 1:
            raise WvError(
                f"{self._name} holds {len(wanted):,} files "
                f"({', '.join(names[one] for one in wanted[:5])}); pipe in one of them, with "
                "`unzip -p ARCHIVE NAME`. A zip of several texts is read by its path"
            )
        return wanted[0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, RuntimeError, ValueError, OSError, IndexError) as error:
            raise WvError(
                f"{self._name}: the zip file is cut off or cannot be read: {error}"
            ) from None


def archive_at(path: str) -> Archive:
    """Reading the directory anew for each of many members would take quadratic time."""
    status = os.stat(path)
    return _latest(str(path), status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=1)
def _latest(path: str, *_identity: int) -> Archive:
    return Archive(path, path)
