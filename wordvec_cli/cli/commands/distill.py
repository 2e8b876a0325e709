import select
import sys
from io import BufferedReader
from typing import Annotated, Any, cast

from typer import Argument

from wordvec_cli import progress
from wordvec_cli.api import distilling as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath
from wordvec_cli.streams.inputs import has_standard_input


@command(api.distill)
def distill(
    teacher: Annotated[
        str | None,
        Argument(metavar="[TEACHER]", help="A name on the Hugging Face Hub, or a model's folder."),
    ] = None,
    texts: Annotated[
        list[str] | None,
        Argument(metavar="[TEXT]...", help="Raw text to fit to. [default: any piped text]"),
    ] = None,
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Boil a sentence model down to vectors that `wv embed` only looks up.

    Without a text, it learns the teacher's tokens alone. With --targets, there is no TEACHER,
    and the options for tokenising apply.
    """
    if options.get("targets") is not None:
        teacher, texts = None, [teacher, *(texts or ())] if teacher else []
    elif teacher and not texts:
        texts = [] if _has_piped_text() else None
    api.distill(teacher, None if texts is None else Files(texts), output=output, **options)


def _has_piped_text() -> bool:
    if not has_standard_input():
        return False
    if not select.select([0], [], [], 2)[0]:
        progress.note("waiting for text on standard input; for the tokens alone, add < /dev/null")
    return bool(cast(BufferedReader, sys.stdin.buffer).peek(1))
