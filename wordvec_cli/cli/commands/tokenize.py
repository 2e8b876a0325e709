from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.errors import UsageError


def tokenize(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    keep_case: options.KeepCase = False,
    simplified: options.Simplified = False,
    phrases: options.Phrases = None,
    bpe: options.Bpe = None,
    decode: Annotated[bool, Option("--decode", help="Turn --bpe's pieces back into text.")] = False,
    column: options.Column = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Split raw text into words or BPE pieces, line for line."""
    from wordvec_cli.streams.outputs import open_output

    if decode and not bpe:
        raise UsageError("--decode needs the model, with --bpe")
    source = options.text_source(
        texts,
        encoding,
        column,
        per_file,
        True,
        keep_case,
        simplified=simplified,
        bpe=bpe,
        phrases=phrases,
    )
    sources = options.inputs(*source.files, *(phrases or ()), bpe)
    with open_output(output, sources=sources) as destination:
        destination.write_all(source.decoded() if decode else source.tokenized(threads))
