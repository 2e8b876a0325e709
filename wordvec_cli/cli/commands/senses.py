import sys
from typing import Annotated

from typer import Argument, Context, Option

from wordvec_cli.cli import asking, options, render
from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.senses.settings import Method, SenseSettings


def senses(context: Context) -> None:
    """Find a word's senses, and mark them in text."""
    if context.invoked_subcommand is None:
        print(context.get_help())


def induce(
    texts: options.Texts = None,
    vectors: options.VectorsPath = None,
    output: options.OutputPath = None,
    method: Annotated[Method, Option(help="A threshold, or a Polya urn.")] = SenseSettings.method,
    eps_under: Annotated[
        float | None,
        Option(metavar="X", help="fcse1: a lower cosine makes a new sense. [default: 0.1]"),
    ] = None,
    eps_upper: Annotated[
        float, Option(metavar="X", help="The gap that ends an occurrence's senses; 0 gives it one.")
    ] = SenseSettings.eps_upper,
    gamma: Annotated[
        float | None, Option(metavar="X", help="fcse2: the weight of a new sense. [default: 1]")
    ] = None,
    eps_derived: Annotated[
        float | None,
        Option(metavar="X", help="fcse2: the weight of derived senses. [default: 0.1]"),
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="One pass over unweighted contexts, with no merging.")
    ] = False,
    merge: Annotated[
        float | None, Option(metavar="X", help="Join senses with a higher cosine. [default: 0.42]")
    ] = None,
    min_share: Annotated[
        float, Option(metavar="SHARE", help="Drop a word's rarer senses.")
    ] = SenseSettings.min_share,
    max_words: Annotated[
        int, Option(metavar="N", help="Split only the N most frequent words.")
    ] = SenseSettings.max_words,
    max_senses: Annotated[
        int, Option(metavar="N", help="For one word.")
    ] = SenseSettings.max_senses,
    min_count: Annotated[
        int, Option(metavar="N", help="Split no rarer word.")
    ] = SenseSettings.min_count,
    window: Annotated[
        int, Option(metavar="N", help="Context words on each side.")
    ] = SenseSettings.window,
    epochs: Annotated[
        int, Option(metavar="N", help="Passes that train the senses' vectors.")
    ] = SenseSettings.epochs,
    tokenize: options.TokenizeAsTrained = False,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Split the frequent words of trained vectors into senses."""
    job = SenseSettings(
        method,
        eps_under,
        eps_upper,
        gamma,
        eps_derived,
        plain,
        merge,
        min_share,
        max_words,
        max_senses,
        min_count,
        window,
        epochs,
        seed,
    )
    from wordvec_cli.formats.files import load_vectors, open_vector_output
    from wordvec_cli.senses import induce as induction

    path = options.vectors_path(vectors)
    source = options.text_source(texts, encoding, column, False, tokenize, False)
    with open_vector_output(output, "wv", options.inputs(path, *source.files)) as write:
        write(induction.induce(load_vectors(path, verify=True), source, job, threads))


def show(
    word: Annotated[str, Argument(metavar="WORD")],
    vectors: options.VectorsPath = None,
    k: Annotated[int, Option("-k", min=1, metavar="N", help="Nearest words for each sense.")] = 8,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """List a word's senses.

    In a pipe the columns are sense, share, nearest words, the sense that it derives from, and
    typical contexts.
    """
    from wordvec_cli.senses.listing import list_senses

    model = asking.open_vectors(vectors, None, None, is_batch=False)
    found = list_senses(model, word, k)
    if as_json:
        render.show_json([sense._asdict() for sense in found])
    elif sys.stdout.isatty():
        rows: list[tuple[render.Cell, ...]] = []
        for sense in found:
            rows.append((sense.sense, sense.share, " ".join(sense.neighbors)))
            rows += [(None, None, f"  {context}") for context in sense.contexts]
            if sense.derives_from:
                rows.append(
                    (None, None, f"  ({sense.derived_share:.0%} derives from {sense.derives_from})")
                )
        render.show_table(
            f"{word}  ({model.name})",
            ("sense", "share", "nearest words and typical contexts"),
            rows,
        )
    else:
        lines = (
            (*one[:2], " ".join(one.neighbors), one.derives_from, *one.contexts) for one in found
        )
        render.show_table("", (), lines)


def tag(
    texts: options.Texts = None,
    vectors: options.VectorsPath = None,
    output: options.OutputPath = None,
    tokenize: options.TokenizeAsTrained = False,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    as_json: Annotated[
        bool, Option("--json", help="Write each line as JSON, with the weights of all senses.")
    ] = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Rewrite text with each word's most probable sense."""
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.senses import tagging
    from wordvec_cli.streams.outputs import open_output

    path = options.vectors_path(vectors)
    source = options.text_source(texts, encoding, column, False, tokenize, False)
    with open_output(output, sources=options.inputs(path, *source.files)) as destination:
        destination.write_all(tagging.tag(load_vectors(path), source, as_json, threads))


SUBCOMMANDS = (induce, show, tag)
