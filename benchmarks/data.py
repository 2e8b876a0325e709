"""The inputs of a run, and the files derived from them."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from benchmarks.measure import run


@dataclass(frozen=True)
class Data:
    corpus: Path
    analogies: Path | None
    pair_sets: list[Path]
    work: Path
    threads: int
    seeds: int
    glove: Path | None
    """The folder of Stanford's four programs."""
    vectors: Path | None
    chinese: Path | None
    other_language: Path | None
    dictionaries: list[Path] | None
    """One for training and one for testing."""
    vecmap: Path | None
    sense_sets: list[Path]
    labelled: Path | None
    model2vec: Path | None

    def path(self, name: str) -> str:
        return str(self.work / name)

    def derived(self, name: str, script: str) -> str:
        """A file with the output of a script, made once."""
        if not (self.work / name).exists():
            run(f"({script}) > {self.path(name)}")
        return self.path(name)

    @property
    def raw(self) -> str:
        if not (path := self.work / "raw.txt").exists():
            with xopen(self.corpus, "rb") as packed, path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        return str(path)

    @property
    def tokens(self) -> str:
        return self.derived("tokens.txt", f"wv tokenize -q {self.raw}")

    def tenfold(self, path: str) -> str:
        return self.derived(f"tenfold-{Path(path).name}", "cat" + f" {path}" * 10)
