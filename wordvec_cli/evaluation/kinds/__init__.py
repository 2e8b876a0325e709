"""The table of the kinds of test set, which `--kind` chooses from."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Kind(NamedTuple):
    """Its module has `read(file)`, which gives a TestSet, or None if the file is something else."""

    name: str
    module: str
    translates: bool = False

    @property
    def code(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")


# A file is of the first kind that can read it.
KINDS = (
    Kind("senses", "senses"),
    Kind("sentences", "sentences"),
    Kind("analogy", "analogy"),
    Kind("similarity", "similarity"),
    Kind("analogy", "relations"),
    Kind("baskets", "baskets"),
    Kind("matching", "matching"),
    Kind("parallel", "parallel", translates=True),
    Kind("dictionary", "dictionary", translates=True),
)
