import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, astuple
from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import scores as api
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.scores import ClassifierScore, Score
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import display_name

_LABELS_SHOWN = 20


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
    """Score vectors, senses, a map or a classifier on test sets.

    In a pipe the columns are set, score, metric, covered, total, the 95% interval's two ends, and
    the signature; with --against, then the other's score, the difference, its p-value, and how many
    items each of the two covers by itself. A classifier's labels and confusions follow its scores.
    """
    results = api.evaluate(vectors, *sets, **options)
    if as_json:
        render.show_json([asdict(result) for result in results])
    elif sys.stdout.isatty():
        headings = ("other", "gain", "p") if "against" in options else ("95% interval",)
        rows = (row for result in results for row in _short_rows(result, sections))
        title = _title(vectors, options, isinstance(results[0], ClassifierScore))
        render.show_table(title, ("set", "metric", "score", *headings, "covered", "of"), rows)
        for result in results:
            if isinstance(result, ClassifierScore):
                _show_labels(result, sections)
    else:
        render.show_table(
            "", (), (row for result in results for row in _full_rows(result, sections))
        )
    for result in results:
        if min_score is not None and not result.score >= min_score:
            raise WvError(f"{result.set}: {result.score:.4f} is below --min-score {min_score:g}")


def _title(vectors: str, options: dict[str, Any], is_classifier: bool) -> str:
    name = display_name(vectors)
    if options.keys() & {"target", "among"}:
        return f"{name} to {display_name(options.get('target', vectors))}"
    other = f" against {display_name(options['against'])}" if "against" in options else ""
    return name + other + f"  (top {options.get('top', EvalSettings.top):,})" * (not is_classifier)


def _show_labels(result: ClassifierScore, shows_all: bool) -> None:
    weakest = sorted(result.labels, key=lambda one: (one.f1, -one.lines))
    shown = weakest if shows_all else weakest[:_LABELS_SHOWN]
    title = f"The {len(shown)} weakest of {len(weakest):,} labels; --sections shows all"
    rows = (
        (one.label, one.precision, one.recall, one.f1, _range(one.interval), one.lines)
        for one in shown
    )
    headings = "label", "precision", "recall", "F1", "95% interval", "lines"
    render.show_table(title if len(shown) < len(weakest) else "Labels", headings, rows)
    if result.confusions:
        confusions = map(astuple, result.confusions)
        render.show_table("Commonest confusions", ("label", "taken for", "lines"), confusions)


def _range(interval: tuple[float, float]) -> str:
    return "{:.3f} to {:.3f}".format(*interval)


def _intervals(result: Score) -> dict[str, tuple[float, float]]:
    return result.intervals if isinstance(result, ClassifierScore) else {}


def _comparison(result: Score) -> tuple[float, ...]:
    other = result.against
    return () if other is None else (other.score, other.difference, other.p_value)


def _coverages(result: Score) -> dict[str, int]:
    other = result.against
    return {} if other is None else {"this": other.own_covered, "other": other.other_covered}


def _short_rows(result: Score, sections: bool) -> Iterator[tuple[render.Cell, ...]]:
    name = os.path.basename(os.path.normpath(result.set))
    extra: tuple[render.Cell, ...] = _comparison(result) or (_range(result.interval),)
    yield name, result.metric, result.score, *extra, result.covered, result.total
    for model, covered in _coverages(result).items():
        yield f"  {model} alone", "", *[None] * (len(extra) + 1), covered, result.total
    for metric, score in result.others.items():
        interval = None if result.against else _intervals(result).get(metric)
        yield "", metric, score, interval and _range(interval), *[None] * (len(extra) + 1)
    for part in result.sections if sections else ():
        yield f"  {part.section}", "", part.score, *[None] * len(extra), part.covered, part.total


def _full_rows(result: Score, sections: bool) -> Iterator[tuple[render.Cell, ...]]:
    extra: tuple[render.Cell, ...] = (*result.interval, result.signature, *_comparison(result))
    extra += tuple(_coverages(result).values())
    first = result.set, result.score, result.metric, result.covered, result.total, *extra

    def padded(*cells: render.Cell) -> tuple[render.Cell, ...]:
        return *cells, *[None] * (len(first) - len(cells))

    yield first
    for metric, score in result.others.items():
        yield padded(
            result.set,
            score,
            metric,
            result.covered,
            result.total,
            *_intervals(result).get(metric, ()),
        )
    for part in result.sections if sections else ():
        name = f"{result.set}:{part.section}"
        yield padded(name, part.score, result.metric, part.covered, part.total)
    if isinstance(result, ClassifierScore):
        for one in result.labels:
            name, lines = f"{result.set}:{one.label}", (one.lines, one.lines)
            yield padded(name, one.f1, "F1", *lines, *one.interval)
            yield padded(name, one.precision, "precision", *lines)
            yield padded(name, one.recall, "recall", *lines)
        sizes = {one.label: one.lines for one in result.labels}
        for label, predicted, count in map(astuple, result.confusions):
            name, size = f"{result.set}:{label}", sizes[label]
            yield padded(name, count / size, f"taken for {predicted}", count, size)
