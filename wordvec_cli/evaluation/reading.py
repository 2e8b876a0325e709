"""Finding the test sets in files and folders, and telling their kinds apart by content."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.kinds import KINDS
from wordvec_cli.evaluation.sets import SetFile, TestSet
from wordvec_cli.streams.inputs import PathLike, display_name, list_files
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import Dialect
from wordvec_cli.streams.text import DEFAULT_ENCODING


def read_sets(
    paths: Iterable[PathLike],
    kind: str | None = None,
    score_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    translates: bool = False,
    dialect: Dialect | None = None,
) -> list[TestSet[Any]]:
    """A folder gives each set in it."""
    kinds = [
        one for one in KINDS if one.name == kind or (not kind and one.translates == translates)
    ]

    def sets_at(path: PathLike) -> Iterator[TestSet[Any]]:
        is_folder = os.path.isdir(path)
        for member in list_files([path]):
            lines = read_table_lines(member, encoding)
            file = SetFile(
                display_name(member), lines, bool(kind), is_folder, score_column, dialect
            )
            if found := next(filter(None, (one.code.read(file) for one in kinds)), None):
                yield found
            elif is_folder:
                progress.note(f"{file.name} is not a test set; skipped")

    return [one for path in paths for one in _joined(list(sets_at(path)), display_name(path))]


def _joined(found: list[TestSet[Any]], name: str) -> list[TestSet[Any]]:
    if not found:
        raise WvError(
            f"{name}: no test set is recognised; expected lines of four words, "
            "or of two words and a score; --kind says what a file is"
        )
    parts: dict[type[TestSet[Any]], list[Any]] = {}
    for one in found:
        if one.is_part:
            parts.setdefault(type(one), []).extend(one.items)
    return [one for one in found if not one.is_part] + [
        kind(name, items) for kind, items in parts.items()
    ]
