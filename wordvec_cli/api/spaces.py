"""Maps between two spaces, or into a smaller one, and what they make possible."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from wordvec_cli.alignment.settings import AlignOptions, AlignSettings, Retrieval, RetrievalRule
from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.queries import Key
from wordvec_cli.api.rows import Rows, as_file
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.maps import Map, Side
from wordvec_cli.core.vocabulary import as_key, decode_word
from wordvec_cli.errors import UsageError
from wordvec_cli.formats.names import check_map_name
from wordvec_cli.formats.own.maps import load_map, write_map
from wordvec_cli.formats.registry import SINGLE_FILES
from wordvec_cli.formats.writing import open_vector_output
from wordvec_cli.options.common import (
    Among,
    Answers,
    FileOrItems,
    Output,
    RowLabels,
    Threads,
    Top,
    Words,
)
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.queries.lookup import allowed_rows, look_up
from wordvec_cli.reduction.settings import ReduceOptions, ReduceSettings
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.outputs import check_distinct_outputs, optional_output
from wordvec_cli.text.lines import file_of_lines

if TYPE_CHECKING:
    from wordvec_cli.alignment.translation import Translator


VectorFormat = Annotated[
    str | None,
    Option(
        "As for `wv convert`.",
        metavar="FORMAT",
        choices=SINGLE_FILES,
        default="by the name of -o, or wv",
    ),
]


@public
def align(
    source: Vectors | PathLike,
    target: Vectors | PathLike,
    *,
    output: Output = None,
    threads: Threads = None,
    **options: Unpack[AlignOptions],
) -> Map:
    """Learn a map between two spaces, such as two languages'.

    Say where the seeds come from, as in `dictionary=path`, `dictionary=[("cat", "gato"), ...]` or
    `unsupervised=True`.
    """
    from wordvec_cli.alignment.align import align as learn_map

    check_map_name(output)
    files: dict[str, Any] = {}
    if "dictionary" in options:
        files["dictionary"] = as_file(options["dictionary"], "the dictionary")
    if "parallel" in options:
        if len(options["parallel"]) != 2:
            raise UsageError("--parallel takes two texts")
        files["parallel"] = [
            one if isinstance(one, str | os.PathLike) else file_of_lines(one)
            for one in options["parallel"]
        ]
    settings = AlignSettings.of({**options, **files})
    sources = input_paths(source, target, settings.dictionary, *(settings.parallel or ()))
    with optional_output(output, binary=True, sources=sources) as destination:
        mapping = learn_map(parts_of(source), parts_of(target), settings, threads)
        if destination:
            write_map(mapping, destination)
    return mapping


@public
def apply(
    mapping: Map | PathLike,
    vectors: Vectors | PathLike,
    side: Annotated[Side, Option("Which of the map's spaces the vectors are in.")] = "source",
    *,
    output: Output = None,
    to: VectorFormat = None,
    labels: RowLabels = None,
    threads: Threads = None,
) -> Vectors:
    """Take vectors through one side of a map."""
    from wordvec_cli.queries.mapping import apply_map

    with open_vector_output(output, to, input_paths(mapping, vectors, labels)) as write:
        write(mapped := apply_map(_map_of(mapping), parts_of(vectors, labels), side, threads))
    return wrap(mapped)


@public
def translate(
    mapping: Map | PathLike | None,
    source: Vectors | PathLike,
    target: Vectors | PathLike,
    word: Key | Iterable[Key],
    *,
    k: Answers = 5,
    retrieval: RetrievalRule = None,
    among: Among = None,
    threads: Threads = None,
) -> list[Any]:
    """A word's nearest words in the target, as Neighbor(word, score); or a list for each word.

    Vectors that share a space need no map.
    """
    translator = translator_for(mapping, source, target, None, retrieval, among, threads)
    words = [word] if isinstance(word, str | int) else list(word)
    found = translator.translate([look_up(translator.source, as_key(one)) for one in words], k)
    return found[0] if isinstance(word, str | int) else found


@public
def gloss(
    mapping: Map | PathLike | None,
    source: Vectors | PathLike,
    target: Vectors | PathLike,
    text: Corpus,
    *,
    retrieval: RetrievalRule = None,
    among: Among = None,
    threads: Threads = None,
) -> Rows[str]:
    """Translate a text word by word and line for line, as `wv translate --sentences` does."""
    from wordvec_cli.alignment import glossing

    lines = text_source(text, {}, is_line_for_line=True)
    sources = input_paths(mapping, source, target, among, *lines.inputs)
    translator = translator_for(mapping, source, target, None, retrieval, among, threads)
    return Rows(lambda: glossing.gloss(translator, lines, threads), decode_word, sources)


@public
def reduce(
    vectors: Vectors | PathLike,
    *,
    output: Output = None,
    top: Top = None,
    words: Words = None,
    save_map: Annotated[
        PathLike | None, Option("Keep the PCA or the encoder, for `wv apply`.")
    ] = None,
    to: VectorFormat = None,
    labels: RowLabels = None,
    threads: Threads = None,
    **options: Unpack[ReduceOptions],
) -> Vectors:
    """Give vectors fewer dimensions, as in `dim=50`."""
    from wordvec_cli.conversion.shrinking import shrink
    from wordvec_cli.reduction.reduce import reduce as reduce_vectors

    settings = ReduceSettings.of(options)
    if save_map and not settings.has_map:
        raise does_not_apply("save_map", f"--method {settings.method}, which learns no map")
    sources = input_paths(vectors, words, labels)
    check_distinct_outputs(output, save_map)
    check_map_name(save_map)
    with (
        optional_output(save_map, binary=True, sources=sources) as map_file,
        open_vector_output(output, to, sources) as write,
    ):
        chosen = shrink(parts_of(vectors, labels), as_file(words, "words"), top)
        reduced, mapping = reduce_vectors(chosen, settings, threads)
        if map_file and mapping:
            write_map(mapping, map_file)
        write(reduced)
    return wrap(reduced)


def translator_for(
    mapping: Map | PathLike | None,
    source: Vectors | PathLike,
    target: Vectors | PathLike | None,
    labels: FileOrItems | None,
    retrieval: Retrieval | None,
    among: Among,
    threads: int | None,
) -> "Translator":
    from wordvec_cli.alignment.translation import Translator

    found, first = None if mapping is None else _map_of(mapping), parts_of(source, labels)
    second = first if target is None or target == source else parts_of(target)
    allowed = allowed_rows(second, among if isinstance(among, int) else as_file(among, "among"))
    return Translator(found, first, second, retrieval, allowed, threads)


def _map_of(mapping: Map | PathLike) -> Map:
    return mapping if isinstance(mapping, Map) else load_map(mapping)
