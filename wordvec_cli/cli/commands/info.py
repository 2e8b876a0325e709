import json
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option

from wordvec_cli.cli import options, render


def info(
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help="[default: a pipe; else $WV_VECTORS, or ./vectors.wv]"),
    ] = None,
    verify: Annotated[bool, Option("--verify", help="Read it all and check its digest.")] = False,
    labels: options.RowLabels = None,
    context_labels: options.ColumnLabels = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Say what a file is and how it was made."""
    from wordvec_cli.conversion.describe import describe
    from wordvec_cli.formats.labels import Labels
    from wordvec_cli.streams.inputs import display_name, has_standard_input

    path = file or ("-" if has_standard_input() else options.vectors_path(None))
    facts = describe(path, Labels(labels, context_labels), verify)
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
