"""Saving a run between two rounds, so that the same command can carry on from there."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, forget_pages
from wordvec_cli.core.parameters import option_name
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import Container, is_container, read_container, write_container
from wordvec_cli.provenance import Step
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.outputs import open_output, unfinished_name

_SHORTEST_DEFAULT_SECONDS = 60
_WORK_PER_SAVE = 50
_ASSUMED_BYTES_PER_SECOND = 200e6


@dataclass
class Tally:
    """How far a run has come."""

    rounds: int = 0
    losses: list[float] = field(default_factory=list)
    """The sum for each epoch that has begun."""
    examples: list[int] = field(default_factory=list)


class Checkpoints:
    """By default, saves are far enough apart to take a fiftieth of the time."""

    def __init__(self, folder: PathLike, every: float | None = None) -> None:
        self._path, self._every = Path(folder, "checkpoint"), every
        self._last_save, self._save_seconds = 0.0, 0.0
        if os.path.isfile(folder):
            raise WvError(f"{self._path.parent} is a file, and --checkpoint needs a folder")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise WvError(f"{self._path.parent}: the folder cannot be written")

    def resume(self, job: Step, state: dict[str, Floats]) -> Tally:
        """Fill `state` from the checkpoint, if there is one."""
        # A run that was killed while it saved could not clear up.
        for unfinished in self._path.parent.glob(unfinished_name(self._path, "*")):
            unfinished.unlink(missing_ok=True)
        tally = self._load(job, state) if self._path.exists() else Tally()
        self._save_seconds = sum(rows.nbytes for rows in state.values()) / _ASSUMED_BYTES_PER_SECOND
        self._last_save = monotonic()
        return tally

    def save_if_due(self, job: Step, state: dict[str, Floats], tally: Tally) -> None:
        default = max(_SHORTEST_DEFAULT_SECONDS, _WORK_PER_SAVE * self._save_seconds)
        started = monotonic()
        if started - self._last_save >= (default if self._every is None else self._every):
            with open_output(self._path, binary=True) as output:
                write_container(output, "checkpoint", {"provenance": [job], **asdict(tally)}, state)
                output.reach_disk()
            self._last_save = monotonic()
            self._save_seconds = self._last_save - started

    def clear(self) -> None:
        """For when the result is safely written."""
        self._path.unlink(missing_ok=True)

    def _load(self, job: Step, state: dict[str, Floats]) -> Tally:
        with open_input(self._path) as source:
            if not is_container(source):
                raise WvError(f"{self._path}: not a checkpoint; give --checkpoint an empty folder")
            container = read_container(source)
        container.expect("checkpoint")
        if container.provenance() != [job]:
            raise WvError(
                f"{self._path} is from a run with {_difference(container.provenance(), job)}; "
                "repeat that command, or delete it to start afresh"
            )
        container.verify()
        for name, rows in state.items():
            saved = container.tensor(name, "F32", *rows.shape)
            for span in row_tiles(len(rows), rows.shape[1]):
                rows[span] = saved[span]
                forget_pages(saved[span])
        tally = _tally_of(container)
        progress.note(f"carrying on from {self._path}, in epoch {len(tally.losses)}")
        return tally


def _tally_of(container: Container) -> Tally:
    tally = Tally(
        container.entry("rounds", int),
        container.entry("losses", list),
        container.entry("examples", list),
    )
    kinds = [*map(type, tally.losses), *map(type, tally.examples)]
    if kinds != [float] * len(tally.losses) + [int] * len(tally.losses):
        raise container.corrupt("its epochs are malformed")
    return tally


def _difference(saved: list[Step], job: Step) -> str:
    theirs: dict[str, Any] = saved[0]["options"] if saved else {}
    if saved and saved[0]["input_sha256"] != job["input_sha256"]:
        return "other input"
    names = sorted(
        name for name in theirs | job["options"] if theirs.get(name) != job["options"].get(name)
    )
    return "another " + " and ".join(map(option_name, names))
