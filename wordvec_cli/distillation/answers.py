"""Asking the teacher. Its answers go to disk as they come, so a killed run loses only seconds."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs, check_memory
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import unit
from wordvec_cli.distillation.teacher import Teacher
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import read_container, write_container
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.outputs import open_output

Halves = NDArray[np.float16]

_TOKENS_IN_BATCH, _BATCHES_IN_FILE = 1024, 64


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wv", "answers")


class Answers:
    """A file is named by a hash of the teacher and its questions, so runs can share a folder."""

    def __init__(self, folder: PathLike) -> None:
        self._folder, self._used = Path(folder), set[Path]()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        if not (self._folder.is_dir() and os.access(folder, os.W_OK)):
            raise WvError(f"{folder}: cannot be written; name another folder with --checkpoint")

    def ask(self, teacher: Teacher, questions: Runs, workers: Workers) -> Halves:
        """A unit vector for each question."""
        sizes, answers, reused = questions.sizes, None, 0
        with progress.task("asking", int(np.sum(sizes + teacher.overhead)), "tokens") as task:
            for group in batched(_batches(sizes, teacher.overhead), _BATCHES_IN_FILE, strict=False):
                asked = [questions.take(one).ids.reshape(len(one), -1).astype(int) for one in group]
                places, path = np.concatenate(group), self._path(teacher, asked)
                if (rows := _saved(path, len(places))) is None:
                    rows = np.vstack(
                        [unit(one) for one in workers.map(teacher.answer, asked)]
                    ).astype(np.float16)
                    with open_output(path, binary=True) as output:
                        write_container(output, "answers", {}, {"answers": rows})
                else:
                    reused += len(rows)
                if answers is None:
                    check_memory(
                        4 * len(sizes) * rows.shape[1],
                        "keeping the teacher's answers",
                        "lower --budget",
                    )
                    answers = np.empty((len(sizes), rows.shape[1]), np.float16)
                answers[places] = rows
                task.advance(int(np.sum(sizes[places] + teacher.overhead)))
        if reused:
            progress.note(f"{reused:,} of {len(sizes):,} answers were kept from an earlier run")
        assert answers is not None
        return answers

    def _path(self, teacher: Teacher, asked: list[Longs]) -> Path:
        digest = hashlib.sha256(repr([teacher.identity, *(one.shape for one in asked)]).encode())
        digest.update(b"".join(one.tobytes() for one in asked))
        self._used.add(path := self._folder / f"{digest.hexdigest()[:32]}.answers")
        return path

    def clear(self) -> None:
        for path in self._used:
            path.unlink(missing_ok=True)


def _batches(sizes: Longs, overhead: int) -> Iterator[Longs]:
    """Questions of one length need no padding."""
    for size in np.unique(sizes).tolist():
        places = np.flatnonzero(sizes == size)
        count = max(1, _TOKENS_IN_BATCH // (size + overhead))
        yield from (places[span] for span in tiles(len(places), count))


def _saved(path: Path, count: int) -> Halves | None:
    """A file that a crash of the machine damaged is made again."""
    with suppress(FileNotFoundError, WvError), open_input(path) as source:
        container = read_container(source)
        container.verify()
        return container.tensor("answers", "F16", count, None)
    return None
