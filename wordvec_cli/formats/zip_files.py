"""Zip files, in which Stanford ships its vectors and SciPy its matrices."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from wordvec_cli.errors import WvError
from wordvec_cli.streams.inputs import Input

_BYSTANDER = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|(readme|licen[cs]e)[^/]*$|$)", re.IGNORECASE)


@contextmanager
def open_member(source: Input) -> Iterator[Input | None]:
    """The archive's one file; None if the archive is a SciPy sparse matrix."""
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(source.seekable()))
            names = [name for name in archive.namelist() if not _BYSTANDER.search(name)]
            member = stack.enter_context(archive.open(names[0])) if len(names) == 1 else None
        except (zipfile.BadZipFile, RuntimeError, ValueError, OSError) as error:
            raise WvError(
                f"{source.name}: the zip file is cut off or cannot be read: {error}"
            ) from None
        if member is None and "format.npy" not in names:
            raise WvError(
                f"{source.name} holds {len(names)} files ({', '.join(names[:5])}); "
                "pipe in one of them, with `unzip -p ARCHIVE NAME`"
            )
        yield None if member is None else source.inside(names[0], member)
