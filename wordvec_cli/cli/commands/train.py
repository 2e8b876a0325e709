import json
import os
import sys
from contextlib import ExitStack
from dataclasses import asdict
from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.errors import UsageError
from wordvec_cli.training.settings import Emit, Loss, Model, Settings, Weighting


def train(
    texts: options.Texts = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="PATH",
            help="Write here. [default: standard output; ./vectors.wv on a terminal]",
        ),
    ] = None,
    model: Annotated[
        Model | None,
        Option(
            help="[default: skipgram; cbow from 10M tokens, unless --loss, --window, "
            "--negatives or --lr is given]"
        ),
    ] = None,
    loss: Annotated[Loss | None, Option(help="[default: negative]")] = None,
    dim: Annotated[int, Option(metavar="N", help="The size of a vector.")] = Settings.dim,
    window: Annotated[
        str | None,
        Option(
            metavar="N|line",
            help="Context words on each side, or the whole line. [default: 5; glove and ppmi 10]",
        ),
    ] = None,
    negatives: Annotated[
        int | None, Option(metavar="N", help="Noise words an example. [default: 5; cbow 15]")
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help="Passes over the corpus. [default: by its size]")
    ] = None,
    lr: Annotated[
        float | None,
        Option(metavar="RATE", help="The initial rate. [default: 0.03; cbow 0.04; glove 0.1]"),
    ] = None,
    min_count: Annotated[
        int | None, Option(metavar="N", help="Drop rarer words. [default: 5, or 1 with --vocab]")
    ] = None,
    sample: Annotated[
        float | None,
        Option(
            metavar="T",
            help="Thin out more frequent words; 0 keeps all. [default: 1e-4 for natural text]",
        ),
    ] = None,
    noise_exponent: Annotated[
        float | None, Option(metavar="X", help="Draw noise by count to this power. [default: 0.75]")
    ] = None,
    x_max: Annotated[
        float | None,
        Option(metavar="X", help="glove: the count that gets full weight. [default: 10]"),
    ] = None,
    shift: Annotated[
        float | None, Option(metavar="K", help="ppmi: subtract log K from PMI. [default: 1]")
    ] = None,
    smoothing: Annotated[
        float | None,
        Option(metavar="X", help="ppmi: the power of contexts' counts. [default: 0.75]"),
    ] = None,
    singular_exponent: Annotated[
        float | None,
        Option(metavar="X", help="ppmi, lsa: the power of singular values. [default: 0.5]"),
    ] = None,
    weighting: Annotated[
        Weighting | None, Option(help="[default: harmonic for glove and ppmi; log-entropy for lsa]")
    ] = None,
    emit: Annotated[
        Emit | None, Option(help="Which vectors answer queries. [default: word; sum for glove]")
    ] = None,
    memory: options.Memory = None,
    vocab: options.Vocab = None,
    pairs: Annotated[bool, Option("--pairs", help="Take `word context` lines.")] = False,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    log: Annotated[
        str | None, Option(metavar="FILE", help="Write each epoch's loss as JSON Lines.")
    ] = None,
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn vectors from text, item sequences, pairs or a matrix."""
    settings = Settings(
        model=model,
        loss=loss,
        dim=dim,
        window=options.parse_window(window),
        negatives=negatives,
        epochs=epochs,
        lr=lr,
        min_count=min_count,
        sample=sample,
        noise_exponent=noise_exponent,
        x_max=x_max,
        shift=shift,
        smoothing=smoothing,
        singular_exponent=singular_exponent,
        weighting=weighting,
        emit=emit,
        memory=options.parse_memory(memory) if memory else None,
        pairs=pairs,
        seed=seed,
    )
    source = options.text_source(texts, encoding, column, per_file, tokenize, keep_case, id_column)
    if log and model in ("ppmi", "lsa"):
        raise UsageError(f"--log does not apply to --model {model}, which has no epochs")
    sources = options.inputs(*source.files, vocab)
    path = _destination(output, log)

    from wordvec_cli import progress
    from wordvec_cli.formats.vocab import read_vocabulary
    from wordvec_cli.formats.wv import write_wv
    from wordvec_cli.streams.outputs import open_output
    from wordvec_cli.training.epochs import Epoch, Watcher
    from wordvec_cli.training.train import train as train_vectors

    with ExitStack() as stack:
        journal = stack.enter_context(open_output(log, sources=sources)) if log else None
        destination = stack.enter_context(open_output(path, binary=True, sources=sources))

        def record(epoch: Epoch) -> None:
            if journal is not None:
                journal.write(json.dumps(asdict(epoch)).encode() + b"\n")
                journal.flush()

        vocabulary = read_vocabulary(vocab) if vocab else None
        vectors = train_vectors(
            source, settings, vocabulary, threads, Watcher(record, destination.check_room)
        )
        write_wv(vectors, destination)
    if path != "-":
        progress.note(f"wrote {path}")


def _destination(output: str | None, log: str | None) -> str:
    if output is None and sys.stdout.isatty():
        if os.path.exists(options.DEFAULT_VECTORS):
            raise UsageError(f"{options.DEFAULT_VECTORS} exists; name it, or another file, with -o")
        output = options.DEFAULT_VECTORS
    output = "-" if output is None else output
    places = [
        os.path.realpath("/dev/stdout" if path == "-" else path) for path in (output, log) if path
    ]
    if len(set(places)) < len(places):
        raise UsageError("--log and the vectors would go to the same place")
    return output
