"""Finding a word's senses, and marking them in text."""

from typing import Annotated, Any, Unpack

import orjson

from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.queries import Key
from wordvec_cli.api.rows import Rows, tokens_of
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.vocabulary import as_key
from wordvec_cli.formats.writing import open_vector_output
from wordvec_cli.options.common import Output, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.senses import listing
from wordvec_cli.senses.listing import Sense
from wordvec_cli.senses.settings import SenseOptions, SenseSettings
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.tokenizers.options import SET_BY_VECTORS

_NOT_FOR_SENSES = (*SET_BY_VECTORS, "keep_case", "id_column", "per_file")


@public(without=_NOT_FOR_SENSES)
def induce_senses(
    vectors: Vectors | PathLike,
    text: Corpus,
    *,
    output: Output = None,
    threads: Threads = None,
    **options: Unpack[SenseOptions],
) -> Vectors:
    """The same vectors, with the frequent words split into senses such as `bank#1`."""
    from wordvec_cli.senses.induce import induce

    settings, source = SenseSettings.of(options), text_source(text, options)
    with open_vector_output(output, None, input_paths(vectors, *source.inputs)) as write:
        write(split := induce(parts_of(vectors, verify=True), source, settings, threads))
    return wrap(split)


@public
def list_senses(
    vectors: Vectors | PathLike,
    word: Key,
    *,
    k: Annotated[int, Option("Nearest words for each sense.", 1)] = 8,
) -> list[Sense]:
    """A word's senses, each with its share, its nearest words and typical contexts."""
    return listing.list_senses(parts_of(vectors), as_key(word), k)


@public(without=_NOT_FOR_SENSES)
def tag_senses(
    vectors: Vectors | PathLike,
    text: Corpus,
    *,
    weights: Annotated[
        bool, Option("Write each line as JSON, with the weights of all senses.", flags=("--json",))
    ] = False,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Rows[list[Any]]:
    """Each line's tokens with their most probable senses; with `weights`, a dict for each token."""
    from wordvec_cli.senses.tagging import tag

    source = text_source(text, options, is_line_for_line=True)
    sources, parts = input_paths(vectors, *source.inputs), parts_of(vectors)
    return Rows(
        lambda: tag(parts, source, weights, threads),
        orjson.loads if weights else tokens_of,
        sources,
        is_json=weights,
    )
