"""Saving a run between two rounds, so that the same command can carry on from there."""

import os
import sys
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Self

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, forget_pages
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.container import Container, is_container, read_container, write_container
from wordvec_cli.options.option import option_name
from wordvec_cli.provenance import Step, without_neutral
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.outputs import open_output, unfinished_name

_HASH_DIGITS = 64
_SHORTEST_DEFAULT_SECONDS = 60
_WORK_PER_SAVE = 50
_ASSUMED_BYTES_PER_SECOND = 200e6


@dataclass
class TrainingProgress:
    """How far a run has come."""

    rounds: int = 0
    losses: list[float] = field(default_factory=list)
    """The sum for each epoch that has begun."""
    examples: list[int] = field(default_factory=list)


class Checkpoints:
    """Used in a `with` block. By default, saves take at most a fiftieth of the time."""

    def __init__(self, folder: PathLike, every: float | None = None) -> None:
        self.path, self._every = Path(folder, "checkpoint"), every
        self._last_save, self._save_seconds = 0.0, 0.0
        if os.path.isfile(folder):
            raise WvError(f"{self.path.parent} is a file, and --checkpoint needs a folder")
        self.version_1_input: str | None = None
        """The input's hash as version 1 took it, where that is not the job's."""

    def __enter__(self) -> Self:
        """Make the folder, and keep other runs out of it."""
        folder = self.path.parent
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise WvError(f"{folder}: the folder cannot be written")
        self._lock = _locked(folder)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def resume(self, job: Step, state: dict[str, Floats], rounds_in_epoch: int) -> TrainingProgress:
        """Fill `state` from the checkpoint, if there is one."""
        # A run that was killed while it saved could not clear up.
        for unfinished in self.path.parent.glob(unfinished_name(self.path, "*")):
            unfinished.unlink(missing_ok=True)
        done = self._load(job, state, rounds_in_epoch) if self.path.exists() else TrainingProgress()
        self._save_seconds = sum(rows.nbytes for rows in state.values()) / _ASSUMED_BYTES_PER_SECOND
        self._last_save = monotonic()
        return done

    def save_if_due(self, job: Step, state: dict[str, Floats], done: TrainingProgress) -> None:
        default = max(_SHORTEST_DEFAULT_SECONDS, _WORK_PER_SAVE * self._save_seconds)
        started = monotonic()
        if started - self._last_save >= (default if self._every is None else self._every):
            with open_output(self.path, binary=True) as output:
                write_container(output, "checkpoint", {"provenance": [job], **asdict(done)}, state)
                output.reach_disk()
            self._last_save = monotonic()
            self._save_seconds = self._last_save - started

    def clear(self) -> None:
        """For when the result is safely written."""
        self.path.unlink(missing_ok=True)

    def _load(self, job: Step, state: dict[str, Floats], rounds_in_epoch: int) -> TrainingProgress:
        with open_input(self.path) as source:
            if not is_container(source):
                raise WvError(f"{self.path}: not a checkpoint; give --checkpoint an empty folder")
            container = read_container(source)
        container.expect("checkpoint")
        is_version_1 = container.metadata["version"] == 1
        if is_version_1 and self.version_1_input:
            job = {**job, "input_sha256": self.version_1_input}
        if difference := _difference(container.provenance(), job):
            raise WvError(
                f"{self.path} is from a run with {difference}; "
                "give it the same, or delete the checkpoint to start afresh"
            )
        container.verify()
        for name, rows in state.items():
            width = _padded_width(container, name, rows) if is_version_1 else rows.shape[1]
            saved = container.tensor(name, "F32", len(rows), width)
            for span in row_tiles(len(rows), rows.shape[1]):
                rows[span] = saved[span, : rows.shape[1]]
                forget_pages(saved[span])
        done = _progress_of(container)
        if is_version_1:
            done.rounds = recounted_rounds(done, rounds_in_epoch)
        progress.note(f"carrying on from {self.path}, in epoch {len(done.losses)}")
        return done


def checkpoints_in(folder: PathLike | None, every: float | None) -> Checkpoints | None:
    if folder is None and every is not None:
        raise UsageError("--checkpoint-every needs --checkpoint, the folder to save to")
    return Checkpoints(folder, every) if folder else None


def _locked(folder: Path) -> ExitStack:
    """The system drops the lock when the process ends, however it ends."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise WvError(
                    f"{folder}: another run keeps its checkpoint there; give each its own folder"
                ) from None
        return stack.pop_all()


def _padded_width(container: Container, name: str, rows: Floats) -> int:
    """Version 1 padded rows with zeros, to a multiple of 8 or of 16 by the CPU that wrote it."""
    saved, width = container.tensor(name, "F32", None, None).shape[1], rows.shape[1]
    return saved if saved in (width + -width % 8, width + -width % 16) else width


def recounted_rounds(done: TrainingProgress, rounds_in_epoch: int) -> int:
    """Version 1 may have had shorter rounds. Its examples show how far its last epoch came."""
    if len(done.examples) < 2:
        return min(done.rounds, rounds_in_epoch)
    share = min(1, done.examples[-1] / max(1, done.examples[-2]))
    return round((len(done.examples) - 1 + share) * rounds_in_epoch)


def _progress_of(container: Container) -> TrainingProgress:
    done = TrainingProgress(
        container.entry("rounds", int),
        container.entry("losses", list),
        container.entry("examples", list),
    )
    kinds = [*map(type, done.losses), *map(type, done.examples)]
    if kinds != [float] * len(done.losses) + [int] * len(done.losses):
        raise container.corrupt("its epochs are malformed")
    return done


def _difference(saved: list[Step], job: Step) -> str:
    """What the saved run had and this one has not, or nothing."""
    if len(saved) != 1:
        return "other input"
    theirs, ours = without_neutral(saved[0]["options"]), without_neutral(job["options"])
    if theirs == ours and saved[0]["input_sha256"] != job["input_sha256"]:
        # A matrix's own options, such as its lowest count, are part of its hash.
        return "other input" + " or other options for counting it" * ("min_count" not in ours)
    return ", ".join(
        _as_typed(name, theirs.get(name))
        for name in sorted(theirs | ours)
        if theirs.get(name) != ours.get(name)
    )


def _as_typed(name: str, value: object) -> str:
    if value is None or value is True:
        return "no " * (value is None) + option_name(name)
    # The hash of a file tells its reader nothing.
    is_hash = len(str(value)) == _HASH_DIGITS
    return f"another {option_name(name)}" if is_hash else f"{option_name(name)} {value}"
