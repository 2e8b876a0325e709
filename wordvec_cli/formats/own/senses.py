"""The table of senses inside a file of vectors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.parameters import WIDEST_WINDOW
from wordvec_cli.core.senses import EXAMPLES, MOST_SENSES, ContextEncoder, Senses
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.formats.container import Container


def sense_parts(senses: Senses) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The metadata entries, and the tensors."""
    encoder = senses.encoder
    tensors: dict[str, NDArray[Any]] = {
        "owners": senses.owners,
        "centroids": senses.centroids,
        "shares": senses.shares,
        "parents": senses.parents,
        "derived_shares": senses.derived_shares,
        "examples": senses.examples.utf8,
        "examples.offsets": senses.examples.offsets,
        "cue_mean": encoder.mean,
        "cue_matrix": encoder.matrix,
    }
    entries = {"sense_window": encoder.window, "sense_weighted": encoder.is_weighted}
    return entries, {f"senses.{name}": tensor for name, tensor in tensors.items()}


def senses_from(container: Container, rows: int, dim: int) -> Senses | None:
    if "senses.owners" not in container.tensors:
        return None

    def tensor(name: str, dtype: str, *shape: int | None) -> NDArray[Any]:
        return container.tensor(f"senses.{name}", dtype, *shape)

    owners, window = tensor("owners", "I32", None), container.entry("sense_window", int)
    size = len(owners)
    parents, shares = tensor("parents", "I32", size), tensor("shares", "F32", size)
    if not (
        (np.diff(owners, prepend=0, append=rows - size - 1) >= 0).all()
        and (owners[MOST_SENSES:] > owners[:-MOST_SENSES]).all()
        and ((parents >= -1) & (parents < size) & (shares > 0)).all()
        and 1 <= window <= WIDEST_WINDOW
    ):
        raise container.corrupt("its senses are malformed")
    offsets = tensor("examples.offsets", "I64", EXAMPLES * size + 1)
    return Senses(
        owners,
        tensor("centroids", "F32", size, dim),
        shares,
        parents,
        tensor("derived_shares", "F32", size),
        Vocabulary(tensor("examples", "U8", None), offsets, offsets[1:], origin=container.name),
        ContextEncoder(
            window,
            container.entry("sense_weighted", bool),
            tensor("cue_mean", "F32", dim),
            tensor("cue_matrix", "F32", dim, dim),
        ),
    )
