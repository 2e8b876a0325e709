"""Counting words and their contexts."""

from collections.abc import Iterator
from typing import Annotated, Unpack

from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import COUNTS, Rows, as_file, count_of, rows_suffix, tokens_of, write_rows
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.parameters import DEFAULT_WINDOW, WINDOW, Window
from wordvec_cli.counting.settings import DEFAULT_MEMORY, CountOptions, CountSettings
from wordvec_cli.errors import UsageError
from wordvec_cli.formats.names import format_for
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.formats.writing import Destination, open_destination
from wordvec_cli.options.common import (
    DEFAULT_SEED,
    MEMORY,
    FileOrItems,
    MaxSize,
    MinCount,
    Output,
    Scheduler,
    Seed,
    Threads,
    Vocab,
)
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import input_paths, list_files
from wordvec_cli.streams.outputs import optional_output
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


@public(without=("id_column", "per_file"))
def vocab(
    text: Corpus,
    *,
    min_count: MinCount = 1,
    max_size: MaxSize = None,
    memory: Annotated[int | str, MEMORY] = DEFAULT_MEMORY,
    scheduler: Scheduler = None,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Rows[tuple[str, int]]:
    """Count words: each with its count, the most frequent first. `dict()` takes the result."""
    source = text_source(text, options)
    job = source, VocabularyFilter(min_count, max_size), int(memory), threads
    if scheduler:
        from wordvec_cli.cluster.counting import vocabulary_on

        return Rows(lambda: vocabulary_on(scheduler, *job), count_of, source.inputs, COUNTS)
    from wordvec_cli.counting.vocabularies import vocabulary_of

    return Rows(lambda: vocabulary_of(*job), count_of, source.inputs, COUNTS)


@public(without=("id_column",))
def pairs(
    text: Corpus,
    *,
    window: Annotated[Window, WINDOW] = DEFAULT_WINDOW,
    dynamic: Annotated[bool, Option("Draw each word's window from 1 to --window.")] = False,
    sample: Annotated[
        float,
        Option("Thin out the words more frequent than this, such as 1e-4.", 0, 1, metavar="T"),
    ] = 0.0,
    vocab: Vocab = None,
    min_count: MinCount = 1,
    seed: Seed = DEFAULT_SEED,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Rows[list[str]]:
    """List each word with each word in its window. `train(..., pairs=True)` takes the result."""
    from wordvec_cli.counting.pairs import pair_lines

    if dynamic and window == "line":
        raise does_not_apply("dynamic", "--window line")
    source, listed = text_source(text, options), as_file(vocab, "vocab")

    def lines() -> Iterator[memoryview]:
        word_filter = VocabularyFilter(min_count, among=read_vocabulary(listed) if listed else None)
        return pair_lines(source, word_filter, window, sample, dynamic, seed, threads)

    return Rows(
        lines, tokens_of, input_paths(*source.inputs, listed), {"word": str, "context": str}
    )


@public
def cooc(
    text: Corpus,
    *,
    output: Output = None,
    pairs: Annotated[bool, Option("Take `word context [count]` lines.")] = False,
    documents: Annotated[bool, Option("Count words by document, one to a line.")] = False,
    vocab: Annotated[
        FileOrItems | None, Option("Use these words in this order, as shards must.")
    ] = None,
    scheduler: Scheduler = None,
    threads: Threads = None,
    **options: Unpack[CountOptions],
) -> Matrix:
    """Count co-occurrences into a sparse matrix, which `train` takes and `to_scipy` hands over."""
    from wordvec_cli.counting.matrices import count_matrix

    if pairs and documents:
        raise UsageError("--pairs and --documents are two ways to read a line; give one of them")
    unit = "pairs" if pairs else "documents" if documents else "windows"
    settings = CountSettings.of({**options, "unit": unit})
    source, listed = text_source(text, options, is_pairs=pairs), as_file(vocab, "vocab")
    sources = input_paths(*source.inputs, listed)
    with open_destination(output, format_for(output, "matrix"), sources) as destination:
        job = source, settings, read_vocabulary(listed) if listed else None, threads
        if scheduler:
            from wordvec_cli.cluster.counting import matrix_on

            matrix = matrix_on(scheduler, *job)
        else:
            matrix = count_matrix(*job)
        destination.write(matrix)
    return matrix


@public
def merge(
    *shards: Matrix | FileOrItems,
    output: Output = None,
    min_count: Annotated[int | None, Option("Drop the words that are rarer in the sum.", 1)] = None,
    max_size: MaxSize = None,
    threads: Threads = None,
) -> Matrix | Rows[tuple[str, int]]:
    """Add up matrices, or vocabularies. The result is like that of `cooc`, or of `vocab`."""
    from wordvec_cli.conversion.shards import merge_shards

    if not shards:
        raise UsageError("merge needs a matrix or a vocabulary")
    if isinstance(shards[0], list) and any(isinstance(one, Matrix | Rows) for one in shards[0]):
        raise UsageError("give each shard as an argument of its own, as in merge(*shards)")
    parts: list[Matrix | str] = []
    for shard in shards:
        parts += (
            [shard] if isinstance(shard, Matrix) else list_files([as_file(shard, "a vocabulary")])
        )
    pruning = VocabularyFilter(min_count or 1, max_size) if min_count or max_size else None
    with optional_output(output, sources=input_paths(*parts)) as file:

        def check_output(is_matrix: bool) -> None:
            if not is_matrix:
                rows_suffix(output, is_table=True)
            elif not format_for(output, "matrix").is_text and file:
                file.expect_binary()

        total = merge_shards(parts, pruning, threads, check_output)
        if isinstance(total, Matrix):
            destination = Destination(file, format_for(output, "matrix"))
            destination.note_lost_words()
            destination.write(total)
            return total
        rows = Rows(total.lines, count_of, columns=COUNTS)
        if file:
            write_rows(rows, file, rows_suffix(output, is_table=True))
        return rows
