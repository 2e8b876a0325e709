import json
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import files as api
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import (
    Json,
    vectors_path,
)
from wordvec_cli.streams.inputs import display_name, has_standard_input


@command(api.info)
def info(
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help="[default: a pipe; else $WV_VECTORS, or ./vectors.wv]"),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Say what a file is and how it was made."""
    path = file or ("-" if has_standard_input() else vectors_path(None))
    facts = api.info(path, **options)
    if as_json:
        render.show_json(facts)
    else:
        render.show_table(display_name(path), ("", ""), _rows(facts))


def _rows(facts: dict[str, Any]) -> Iterator[tuple[str, render.Cell]]:
    for name, value in facts.items():
        if name != "provenance":
            yield name, json.dumps(value) if isinstance(value, dict | bool) else value
    for step in facts.get("provenance", ()):
        flags = (
            f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
            for name, value in step["options"].items()
            if value is not False
        )
        yield "step", " ".join(["wv", step["command"], *flags])
        yield "input", f"sha256:{step['input_sha256']}"
