import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import scores as api
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.scores import Score
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import display_name


@command(api.evaluate)
def evaluate(
    vectors: Annotated[str, Argument(metavar="VECTORS", help="A file, or - for standard input.")],
    sets: Annotated[list[str], Argument(metavar="SET...", help="Test sets, or folders of them.")],
    min_score: Annotated[
        float | None, Option("Exit with 1 if a score is below this fraction.")
    ] = None,
    sections: Annotated[bool, Option("Add a row for each section.")] = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Score vectors, senses or a map on test sets.

    In a pipe the columns are set, score, metric, covered, total, the 95% interval's two ends, and
    the signature; with --against, then the other's score, the difference, its p-value, and how many
    items each of the two covers by itself.
    """
    results = api.evaluate(vectors, *sets, **options)
    if as_json:
        render.show_json([asdict(result) for result in results])
    elif sys.stdout.isatty():
        headings = ("other", "gain", "p") if "against" in options else ("95% interval",)
        rows = (row for result in results for row in _short_rows(result, sections))
        render.show_table(
            _title(vectors, options), ("set", "metric", "score", *headings, "covered", "of"), rows
        )
    else:
        render.show_table(
            "", (), (row for result in results for row in _full_rows(result, sections))
        )
    for result in results:
        if min_score is not None and not result.score >= min_score:
            raise WvError(f"{result.set}: {result.score:.4f} is below --min-score {min_score:g}")


def _title(vectors: str, options: dict[str, Any]) -> str:
    name = display_name(vectors)
    if options.keys() & {"target", "among"}:
        return f"{name} to {display_name(options.get('target', vectors))}"
    other = f" against {display_name(options['against'])}" if "against" in options else ""
    return f"{name}{other}  (top {options.get('top', EvalSettings.top):,})"


def _comparison(result: Score) -> tuple[float, ...]:
    other = result.against
    return () if other is None else (other.score, other.difference, other.p_value)


def _coverages(result: Score) -> dict[str, int]:
    other = result.against
    return {} if other is None else {"this": other.own_covered, "other": other.other_covered}


def _short_rows(result: Score, sections: bool) -> Iterator[tuple[render.Cell, ...]]:
    name = os.path.basename(os.path.normpath(result.set))
    extra: tuple[render.Cell, ...] = _comparison(result) or (
        "{:.3f} to {:.3f}".format(*result.interval),
    )
    yield name, result.metric, result.score, *extra, result.covered, result.total
    for model, covered in _coverages(result).items():
        yield f"  {model} alone", "", *[None] * (len(extra) + 1), covered, result.total
    for metric, score in result.others.items():
        yield "", metric, score, *[None] * (len(extra) + 2)
    for part in result.sections if sections else ():
        yield f"  {part.section}", "", part.score, *[None] * len(extra), part.covered, part.total


def _full_rows(result: Score, sections: bool) -> Iterator[tuple[render.Cell, ...]]:
    extra: tuple[render.Cell, ...] = (*result.interval, result.signature, *_comparison(result))
    extra += tuple(_coverages(result).values())
    yield result.set, result.score, result.metric, result.covered, result.total, *extra
    for metric, score in result.others.items():
        yield result.set, score, metric, result.covered, result.total, *[None] * len(extra)
    for part in result.sections if sections else ():
        name = f"{result.set}:{part.section}"
        yield name, part.score, result.metric, part.covered, part.total, *[None] * len(extra)
