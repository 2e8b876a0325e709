"""Word embeddings: fast, reproducible, and made for pipes. docs/python.md lists the interface."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Map",
    "Neighbor",
    "Score",
    "Settings",
    "UnknownWordError",
    "Vectors",
    "WvError",
    "align",
    "analogy",
    "apply",
    "embed",
    "evaluate",
    "load",
    "load_map",
    "neighbors",
    "reduce",
    "save",
    "save_map",
    "similarity",
    "train",
    "translate",
    "vector",
]

if TYPE_CHECKING:
    from wordvec_cli.api import (
        Map,
        Neighbor,
        Score,
        Settings,
        UnknownWordError,
        Vectors,
        WvError,
        align,
        analogy,
        apply,
        embed,
        evaluate,
        load,
        load_map,
        neighbors,
        reduce,
        save,
        save_map,
        similarity,
        train,
        translate,
        vector,
    )


def __getattr__(name: str) -> object:
    """Load the interface on first use: every command imports this package, and few need it all."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("wordvec_cli.api"), name)
