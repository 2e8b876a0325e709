import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordvec_cli.cli import asking, options, render
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.evaluation.sets import Kind
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.queries.questions import Method

if TYPE_CHECKING:
    from wordvec_cli.evaluation.scores import Score


def evaluate(
    vectors: Annotated[str, Argument(metavar="VECTORS", help="A file, or - for standard input.")],
    sets: Annotated[list[str], Argument(metavar="SET...", help="Test sets, or folders of them.")],
    top: Annotated[
        int, Option(min=1, metavar="N", help="Use only the first N words.")
    ] = EvalSettings.top,
    method: Annotated[Method, Option(help="For analogies: 3CosAdd or 3CosMul.")] = "add",
    against: Annotated[
        str | None, Option(metavar="OTHER", help="Compare with other vectors, by a paired test.")
    ] = None,
    min_score: Annotated[
        float | None, Option(metavar="X", help="Exit with 1 if a score is below this fraction.")
    ] = None,
    skip_unknown: Annotated[
        bool, Option("--skip-unknown", help="Skip unseen words, even if subwords can compose them.")
    ] = False,
    sections: Annotated[bool, Option("--sections", help="Add a row for each section.")] = False,
    kind: Annotated[Kind | None, Option(help="What the sets are. [default: by content]")] = None,
    score_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of ratings, where several could be.")
    ] = None,
    k: Annotated[
        int, Option("-k", min=1, metavar="N", help="For baskets: recall among N.")
    ] = EvalSettings.k,
    context: Annotated[
        bool, Option("--context", help="For baskets: rank by the model's probability.")
    ] = False,
    map_path: Annotated[
        str | None, Option("--map", metavar="MAP", help="Score translation through this map.")
    ] = None,
    target: Annotated[
        str | None, Option(metavar="VECTORS", help="Score translation into these vectors.")
    ] = None,
    among: asking.Among = None,
    retrieval: options.RetrievalRule = None,
    labels: options.RowLabels = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = EvalSettings.seed,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Score vectors, senses or a map on test sets.

    In a pipe the columns are set, score, metric, covered, total, the 95% interval's two ends, and
    the signature; with --against, then the other's score, the difference, its p-value, and how many
    items each of the two covers by itself.
    """
    from wordvec_cli.evaluation import scores
    from wordvec_cli.evaluation.reading import read_sets
    from wordvec_cli.formats.files import load_vectors

    options.inputs(vectors, labels, against, map_path, target, among, *sets)
    settings = EvalSettings(top, method, k, context, seed, skip_unknown)
    if map_path or target or among or kind in ("dictionary", "parallel"):
        from wordvec_cli.evaluation.bilingual import evaluate_translation

        if map_path and not target:
            raise UsageError("--map needs --target, the vectors to translate into")
        is_plain = settings == EvalSettings(seed=seed, skip_unknown=skip_unknown) and not against
        if not is_plain or score_column or kind not in (None, "dictionary", "parallel"):
            raise UsageError(
                "--top, --method, --against, --score-column, -k, --context and other kinds do "
                "not apply to translation; --among N limits its answers"
            )
        translator = asking.open_translator(
            map_path, vectors, target, labels, retrieval, among, threads
        )
        results = evaluate_translation(translator, sets, settings, kind, encoding, threads)
        title = f"{translator.source.name} to {translator.target.name}"
    elif retrieval:
        raise UsageError("--retrieval applies to translation, which --target or --among asks for")
    else:
        tests = read_sets(sets, kind, score_column, encoding)
        model, other = load_vectors(vectors, labels), load_vectors(against) if against else None
        results = scores.evaluate(model, tests, settings, other, threads)
        title = model.name + (f" against {other.name}" if other else "") + f"  (top {top:,})"
    if as_json:
        render.show_json([asdict(result) for result in results])
    elif sys.stdout.isatty():
        headings = ("other", "gain", "p") if against else ("95% interval",)
        rows = (row for result in results for row in _short_rows(result, sections))
        render.show_table(title, ("set", "metric", "score", *headings, "covered", "of"), rows)
    else:
        render.show_table(
            "", (), (row for result in results for row in _full_rows(result, sections))
        )
    for result in results:
        if min_score is not None and not result.score >= min_score:
            raise WvError(f"{result.set}: {result.score:.4f} is below --min-score {min_score:g}")


def _comparison(result: "Score") -> tuple[float, ...]:
    other = result.against
    return () if other is None else (other.score, other.difference, other.p_value)


def _coverages(result: "Score") -> dict[str, int]:
    other = result.against
    return {} if other is None else {"this": other.own_covered, "other": other.other_covered}


def _short_rows(result: "Score", sections: bool) -> Iterator[tuple[render.Cell, ...]]:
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


def _full_rows(result: "Score", sections: bool) -> Iterator[tuple[render.Cell, ...]]:
    extra: tuple[render.Cell, ...] = (*result.interval, result.signature, *_comparison(result))
    extra += tuple(_coverages(result).values())
    yield result.set, result.score, result.metric, result.covered, result.total, *extra
    for metric, score in result.others.items():
        yield result.set, score, metric, result.covered, result.total, *[None] * len(extra)
    for part in result.sections if sections else ():
        name = f"{result.set}:{part.section}"
        yield name, part.score, result.metric, part.covered, part.total, *[None] * len(extra)
