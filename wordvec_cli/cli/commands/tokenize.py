from wordvec_cli.cli import options


def tokenize(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    keep_case: options.KeepCase = False,
    column: options.Column = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Split raw text into lower-case words, line for line."""
    from wordvec_cli.streams.outputs import open_output

    source = options.text_source(texts, encoding, column, per_file, True, keep_case)
    with open_output(output, sources=source.files) as destination:
        destination.write_all(source.tokenized(threads))
