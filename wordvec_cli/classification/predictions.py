"""A line that `wv classify predict` prints, as Python's values."""

from typing import NotRequired, TypedDict

from wordvec_cli.core.vocabulary import decode_word


class Prediction(TypedDict):
    """One line's labels, the likeliest first. It has none if none of its words is known."""

    id: NotRequired[str]
    labels: list[str]
    probabilities: list[float]
    words: NotRequired[list[str]]
    """Those that decided the first label."""


def parse_prediction(line: bytes, has_id: bool, explains: bool) -> Prediction:
    cells = decode_word(line).split("\t") if line else []
    name = cells.pop(0) if has_id else None
    words = cells.pop().split() if explains and cells else []
    found: Prediction = {"labels": cells[::2], "probabilities": list(map(float, cells[1::2]))}
    if explains:
        found["words"] = words
    if name is not None:
        found["id"] = name
    return found
