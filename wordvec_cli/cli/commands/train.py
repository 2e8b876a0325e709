import json
import os
import sys
from contextlib import ExitStack, nullcontext
from dataclasses import asdict, replace
from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.errors import UsageError
from wordvec_cli.training.settings import Emit, Loss, Model, Preset, Settings, Weighting

_LOG_START = b'{"epoch": '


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
        Option(help="[default: cbow; skipgram for --pairs, and for --init unless cbow made it]"),
    ] = None,
    preset: Annotated[
        Preset | None, Option(help="A measured set of options, which those you give override.")
    ] = None,
    loss: Annotated[Loss | None, Option(help="[default: negative]")] = None,
    dim: Annotated[
        int | None, Option(metavar="N", help="The size of a vector. [default: 128]")
    ] = None,
    window: Annotated[
        str | None,
        Option(
            metavar="N|line",
            help="Context words on each side, or the whole line. [default: 5; glove and ppmi 10]",
        ),
    ] = None,
    negatives: Annotated[
        int | None, Option(metavar="N", help="Noise words an example. [default: 15; skipgram 5]")
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help="Passes over the corpus. [default: by its size]")
    ] = None,
    lr: Annotated[
        float | None,
        Option(metavar="RATE", help="The initial rate. [default: 0.04; skipgram 0.03; glove 0.1]"),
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
    subwords: Annotated[
        str | None,
        Option(metavar="MIN-MAX|none", help="Share character n-grams, such as 3-6, between words."),
    ] = None,
    word_weight: Annotated[
        float | None,
        Option(metavar="X", help="How many n-grams a word's own row counts as. [default: 1]"),
    ] = None,
    position_weights: Annotated[
        bool | None,
        Option(
            "--position-weights/--no-position-weights",
            help="cbow: learn how much each offset in the window counts.",
        ),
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
        Emit | None,
        Option(
            help="Which vectors answer queries. [default: word; sum for glove; blend for "
            "--position-weights]"
        ),
    ] = None,
    memory: options.Memory = None,
    vocab: options.Vocab = None,
    pairs: Annotated[bool, Option("--pairs", help="Take `word context` lines.")] = False,
    tokenize: options.Tokenize = False,
    keep_case: options.KeepCase = False,
    simplified: options.Simplified = False,
    phrases: options.Phrases = None,
    bpe: options.Bpe = None,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    log: Annotated[
        str | None, Option(metavar="FILE", help="Write each epoch's loss as JSON Lines.")
    ] = None,
    init: Annotated[
        str | None, Option(metavar="VECTORS", help="Start from these, and add the new words.")
    ] = None,
    freeze: Annotated[bool, Option("--freeze", help="Hold the words of --init still.")] = False,
    bootstrap: Annotated[
        bool, Option("--bootstrap", help="Train on a resample of the lines, drawn by --seed.")
    ] = False,
    checkpoint: Annotated[
        str | None, Option(metavar="DIR", help="Save progress here, and carry on from it.")
    ] = None,
    checkpoint_every: Annotated[
        float | None,
        Option(min=0, metavar="SECONDS", help="[default: 60, or longer for a large model]"),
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
        preset=preset,
        subwords=subwords,
        word_weight=word_weight,
        position_weights=position_weights,
        x_max=x_max,
        shift=shift,
        smoothing=smoothing,
        singular_exponent=singular_exponent,
        weighting=weighting,
        emit=emit,
        memory=options.parse_memory(memory) if memory else None,
        freeze=freeze or None,
        pairs=pairs,
        seed=seed,
    )
    source = options.text_source(
        texts, encoding, column, per_file, tokenize, keep_case, id_column, simplified, bpe, phrases
    )
    source = replace(source, bootstrap=seed) if bootstrap else source
    if (log or checkpoint) and model in ("ppmi", "lsa"):
        option = "--log" if log else "--checkpoint"
        raise UsageError(f"{option} does not apply to --model {model}, which has no epochs")
    if checkpoint_every is not None and not checkpoint:
        raise UsageError("--checkpoint-every needs --checkpoint, the folder to save to")
    if log and _is_old_log(log) and log not in source.paths:
        source = source.without(log)
    sources = options.inputs(*source.files, *(phrases or ()), vocab, bpe, init)
    path = _destination(output)

    from wordvec_cli import progress
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.formats.own.vectors import write_wv
    from wordvec_cli.formats.vocab import read_vocabulary
    from wordvec_cli.streams.logs import Log
    from wordvec_cli.streams.outputs import check_distinct_outputs, open_output
    from wordvec_cli.training.checkpoints import Checkpoints
    from wordvec_cli.training.epochs import Epoch, TrainingHooks
    from wordvec_cli.training.train import train as train_vectors

    checkpoints = Checkpoints(checkpoint, checkpoint_every) if checkpoint else None
    check_distinct_outputs(path, log, checkpoint, checkpoints.path if checkpoints else None)
    with checkpoints or nullcontext(), ExitStack() as stack:
        destination = stack.enter_context(open_output(path, binary=True, sources=sources))
        if checkpoint:
            destination.reach_disk()
        journal = stack.enter_context(Log(log, sources)) if log else None

        def record(epoch: Epoch) -> None:
            if journal is not None:
                journal.write(json.dumps(asdict(epoch)))

        vocabulary = read_vocabulary(vocab) if vocab else None
        hooks = TrainingHooks(record, destination.check_room, checkpoints)
        start = load_vectors(init, verify=True) if init else None
        write_wv(train_vectors(source, settings, vocabulary, threads, hooks, start), destination)
        stack.close()
        if checkpoints:
            checkpoints.clear()
    if path != "-":
        progress.note(f"wrote {path}")


def _is_old_log(path: str) -> bool:
    """A folder of text may hold the log of an earlier run, which is no part of the text."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(_LOG_START)) in (_LOG_START, b"")


def _destination(output: str | None) -> str:
    if output is None and sys.stdout.isatty():
        if os.path.exists(options.DEFAULT_VECTORS):
            raise UsageError(f"{options.DEFAULT_VECTORS} exists; name it, or another file, with -o")
        output = options.DEFAULT_VECTORS
    return "-" if output is None else output
