from wordvec_cli.cli import options


def vocab(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    min_count: options.MinCount = 1,
    max_size: options.MaxSize = None,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Count words.

    Writes `word<TAB>count` lines, by falling count and then by bytes.
    """
    from wordvec_cli.formats.vocab import vocabulary_lines
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.text.census import count_words
    from wordvec_cli.text.selection import Selection

    source = options.text_source(texts, encoding, column, False, tokenize, keep_case)
    with open_output(output, sources=source.files) as destination:
        words = count_words(source, Selection(min_count, max_size), threads)
        destination.write_all(vocabulary_lines(words))
