"""Maps in wv's own container."""

from itertools import count, takewhile
from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.maps import Layer, Map, TargetIndex, Transform
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import Container, is_container, read_container, write_container
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.outputs import Output


def write_map(mapping: Map, output: Output) -> None:
    metadata: dict[str, Any] = {
        "space": mapping.space,
        "provenance": mapping.provenance,
        "reranking": mapping.reranking,
        "quality": mapping.quality,
        "index": mapping.index and mapping.index.fingerprint,
    }
    parts: dict[str, Floats | None] = {}
    for name, side in (("source", mapping.source), ("target", mapping.target)):
        if side is not None:
            metadata |= {
                f"{name}_space": side.space,
                f"{name}_normalizes": side.normalizes,
                f"{name}_fingerprint": side.fingerprint,
            }
            parts[f"{name}.mean"] = side.mean
            for depth, layer in enumerate(side.layers):
                parts |= {
                    f"{name}.matrix.{depth}": layer.matrix,
                    f"{name}.bias.{depth}": layer.bias,
                }
    if mapping.index is not None:
        parts |= {"index.hubness": mapping.index.hubness, "index.scales": mapping.index.scales}
    tensors = {name: part.astype(np.float32) for name, part in parts.items() if part is not None}
    write_container(output, "map", metadata, tensors)


def map_from(container: Container) -> Map:
    """A map is small, so all of it is checked."""
    container.expect("map")
    container.verify()
    if not all(np.isfinite(tensor).all() for tensor in container.tensors.values()):
        raise container.corrupt("it holds NaN or infinity")
    source, target, index = _side(container, "source"), None, None
    if "target.matrix.0" in container.tensors:
        target = _side(container, "target")
        (matrix, bias), *others = target.layers
        if others or bias is not None or matrix.shape[1] != source.layers[-1].matrix.shape[1]:
            raise container.corrupt("its two sides do not fit together")
    if fingerprint := container.entry("index", str, None):
        hubness = container.tensor("index.hubness", "F32", None)
        index = TargetIndex(
            fingerprint, hubness, container.tensor("index.scales", "F32", len(hubness))
        )
    space, quality = container.entry("space", str, None), container.entry("quality", dict)
    weights = container.entry("reranking", list, None)
    if (
        weights is not None
        and [type(one) is float and 0 <= one < 1e9 for one in weights] != [True] * 2
    ):
        raise container.corrupt("its reranking entry is malformed")
    reranking = None if weights is None else (weights[0], weights[1])
    return Map(
        source, target, space, container.provenance(), quality, index, reranking, container.name
    )


def _side(container: Container, name: str) -> Transform:
    def optional(key: str, size: int) -> Floats | None:
        return container.tensor(key, "F32", size) if key in container.tensors else None

    layers: list[Layer] = []
    for depth in takewhile(lambda n: not n or f"{name}.matrix.{n}" in container.tensors, count()):
        height = layers[-1].matrix.shape[1] if layers else None
        matrix = container.tensor(f"{name}.matrix.{depth}", "F32", height, None)
        if not matrix.size:
            raise container.corrupt("one of its matrices is empty")
        layers.append(Layer(matrix, optional(f"{name}.bias.{depth}", matrix.shape[1])))
    return Transform(
        layers,
        optional(f"{name}.mean", len(layers[0].matrix)),
        container.entry(f"{name}_normalizes", bool),
        container.entry(f"{name}_space", str, None),
        container.entry(f"{name}_fingerprint", str, None),
    )


def load_map(path: PathLike) -> Map:
    with open_input(path) as source:
        if not source.peek(1) or not is_container(source):
            raise WvError(
                f"{source.name}: not a map; `wv align` and `wv reduce --save-map` make one"
            )
        return map_from(read_container(source))
