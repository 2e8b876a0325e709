"""Finding the test sets in files and folders, and telling their kinds apart by content."""

import os
import re
from collections.abc import Iterable, Iterator

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.analogy_files import read_analogies, read_relation
from wordvec_cli.evaluation.sense_files import read_labelled_uses
from wordvec_cli.evaluation.sets import Analogy, AnalogySet, BasketSet, Kind, TestSet
from wordvec_cli.evaluation.similarity_files import read_similarity
from wordvec_cli.streams.inputs import PathLike, display_name, list_files
from wordvec_cli.streams.text import DEFAULT_ENCODING, read_lines

_TOKEN = re.compile(r"[^ \t\v\f]+")


def read_sets(
    paths: Iterable[PathLike],
    kind: Kind | None = None,
    score_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> list[TestSet]:
    """A folder gives each set in it, and its BATS files as one."""
    sets: list[TestSet] = []
    for path in paths:
        found = list(_sets_at(path, kind, score_column, encoding))
        if not found:
            raise WvError(
                f"{display_name(path)}: no test set is recognised; expected lines of four words, "
                "or of two words and a score; --kind says what a file is"
            )
        sets += found
    return sets


def _sets_at(
    path: PathLike, kind: Kind | None, score_column: str | None, encoding: str
) -> Iterator[TestSet]:
    relations: list[Analogy] = []
    for file in list_files([path]):
        name, lines = display_name(file), list(read_lines(file, encoding))
        found: TestSet | None = None
        if kind in (None, "senses"):
            found = read_labelled_uses(lines, name)
        if found is None and kind in (None, "analogy"):
            found = read_analogies(lines, name, certain=kind is not None)
        if found is None and kind in (None, "similarity"):
            found = read_similarity(lines, name, score_column, certain=kind is not None)
        if found is not None:
            yield found
        elif kind in (None, "analogy") and (questions := read_relation(lines, name)):
            relations += questions
        elif kind == "baskets" or (kind is None and not os.path.isdir(path)):
            baskets = [tokens for line in lines if (tokens := _TOKEN.findall(line))]
            if baskets:
                yield BasketSet(name, baskets, is_guess=kind is None)
        elif os.path.isdir(path):
            progress.note(f"{name} is not a test set; skipped")
    if relations:
        yield AnalogySet(display_name(path), relations)
