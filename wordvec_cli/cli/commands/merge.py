from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import options


def merge(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Vocabularies, or matrices.")],
    output: options.OutputPath = None,
    min_count: Annotated[
        int | None, Option(min=1, metavar="N", help="Drop the words that are rarer in the sum.")
    ] = None,
    max_size: options.MaxSize = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Add up the vocabularies or matrices of shards."""
    from wordvec_cli.conversion.shards import merge_files
    from wordvec_cli.streams.inputs import list_files
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.text.vocabulary_filter import VocabularyFilter

    paths = options.inputs(*list_files(files))
    pruning = VocabularyFilter(min_count or 1, max_size) if min_count or max_size else None
    with open_output(output, sources=paths) as destination:
        merge_files(paths, destination, pruning, threads)
