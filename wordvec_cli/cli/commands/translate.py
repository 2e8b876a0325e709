from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import asking, options
from wordvec_cli.errors import UsageError
from wordvec_cli.queries.questions import Question


def translate(
    arguments: Annotated[
        list[str],
        Argument(
            metavar="MAP SOURCE TARGET [WORD]...",
            help="MAP is `none` for vectors that share a space. With no WORD, one a line comes "
            "from standard input.",
        ),
    ],
    k: Annotated[
        int | None, Option("-k", min=1, metavar="N", help="How many answers to give. [default: 5]")
    ] = None,
    retrieval: options.RetrievalRule = None,
    among: asking.Among = None,
    sentences: Annotated[
        bool, Option("--sentences", help="Gloss text word by word; the WORDs name its files.")
    ] = False,
    skip_unknown: asking.SkipUnknown = False,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find a word's nearest words in another language."""
    from wordvec_cli.queries.lookup import look_up

    if len(arguments) < 3:
        raise UsageError("translate takes a map, or `none`, and then the two vector files")
    if sentences and (k or skip_unknown or as_json):
        raise UsageError("-k, --skip-unknown and --json do not apply to --sentences")
    map_path, source, target, *words = arguments
    options.inputs(map_path, source, target, among, None if words else "-")
    translator = asking.open_translator(
        None if map_path == "none" else map_path, source, target, None, retrieval, among, threads
    )
    if sentences:
        from wordvec_cli.alignment.glossing import gloss
        from wordvec_cli.streams.outputs import open_output
        from wordvec_cli.text.source import TextSource

        with open_output(None) as destination:
            destination.write_all(gloss(translator, TextSource(words), threads))
        return
    batch = asking.QueryBatch(
        translator.source,
        [Question((word,)) for word in words],
        lambda line: Question((line.strip(" \t").partition("\t")[0],)),
        lambda vectors, question: look_up(vectors, question.plus[0]),
        skip_unknown,
    )
    batch.show(("word", "score"), translator.translate(batch.prepared, k or 5), str, as_json)
