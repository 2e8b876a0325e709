from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import spaces as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli import asking
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json, SkipUnknown
from wordvec_cli.errors import UsageError
from wordvec_cli.options.option import Option
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.queries.questions import Question
from wordvec_cli.streams.inputs import input_paths


@command(api.translate)
def translate(
    arguments: Annotated[
        list[str],
        Argument(
            metavar="MAP SOURCE TARGET [WORD]...",
            help="MAP is `none` for vectors that share a space. With no WORD, one a line comes "
            "from standard input.",
        ),
    ],
    sentences: Annotated[
        bool, Option("Gloss text word by word; the WORDs name its files.")
    ] = False,
    skip_unknown: SkipUnknown = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Find a word's nearest words in another language."""
    if len(arguments) < 3:
        raise UsageError("translate takes a map, or `none`, and then the two vector files")
    if sentences and ("k" in options or skip_unknown or as_json):
        raise UsageError("-k, --skip-unknown and --json do not apply to --sentences")
    map_path, source, target, *words = arguments
    mapping = None if map_path == "none" else map_path
    if sentences:
        api.gloss(mapping, source, target, Files(words), **options).save("-")
        return
    input_paths(mapping, source, target, options.get("among"), None if words else "-")
    options = asking.with_defaults(api.translate, options)
    k = options.pop("k")
    translator = api.translator_for(mapping, source, target, None, **options)
    batch = asking.QueryBatch(
        translator.source,
        [Question((word,)) for word in words],
        lambda line: Question((line.strip(" \t").partition("\t")[0],)),
        lambda vectors, question: look_up(vectors, question.plus[0]),
        skip_unknown,
    )
    batch.show(("word", "score"), translator.translate(batch.prepared, k), str, as_json)
