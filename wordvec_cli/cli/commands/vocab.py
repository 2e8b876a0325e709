from wordvec_cli.cli import options


def vocab(
    texts: options.Texts = None,
    output: options.OutputPath = None,
    min_count: options.MinCount = 1,
    max_size: options.MaxSize = None,
    memory: options.Memory = None,
    scheduler: options.Scheduler = None,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    phrases: options.Phrases = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Count words.

    Writes `word<TAB>count` lines, by falling count and then by bytes.
    """
    from wordvec_cli.counting.vocabularies import vocabulary_of
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.text.vocabulary_filter import VocabularyFilter

    source = options.text_source(
        texts, encoding, column, False, tokenize, keep_case, phrases=phrases
    )
    job = source, VocabularyFilter(min_count, max_size), options.parse_memory(memory), threads
    with open_output(output, sources=[*source.files, *(phrases or ())]) as destination:
        if scheduler:
            from wordvec_cli.cluster.counting import vocabulary_on

            destination.write_all(vocabulary_on(scheduler, *job))
        else:
            destination.write_all(vocabulary_of(*job))
