"""The options that shape a model, and the model that they ask for."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

from wordvec_cli.core.parameters import WINDOW, Window
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import ArgumentError, UsageError, WvError
from wordvec_cli.models import MODELS
from wordvec_cli.models.base import Model
from wordvec_cli.models.predictive import Preset, WindowModel
from wordvec_cli.options.common import MEMORY, SEED
from wordvec_cli.options.keywords import group_keywords
from wordvec_cli.options.option import AUTO, Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.provenance import training_options, without_neutral
from wordvec_cli.training.fitted import Emit
from wordvec_cli.training.losses import LOSSES

_option = partial(Option, of=MODELS)


class ModelOptions(TypedDict, total=False):
    """The models' own fields say which of these apply to them, and give the defaults."""

    model: Annotated[
        str,
        Option(
            "",
            choices=MODELS,
            default="cbow; skipgram for --pairs, and for --init unless cbow made it",
        ),
    ]
    preset: Annotated[
        Preset,
        _option(
            "A measured set of options, which those you give override.",
            default="balanced for natural text, without --model or --loss",
        ),
    ]
    loss: Annotated[str, _option("", choices=LOSSES)]
    dim: Annotated[int, _option("The size of a vector.", 1, 100_000)]
    window: Annotated[Window, replace(WINDOW, of=MODELS)]
    negatives: Annotated[int, _option("Noise words an example.", 1, 10_000)]
    epochs: Annotated[int, _option("Passes over the corpus.", 1, 1_000_000, default="by its size")]
    lr: Annotated[float, _option("The initial rate.", 1e-12, 1e12, metavar="RATE")]
    min_count: Annotated[int, _option("Drop rarer words.", 1, default="5, or 1 with --vocab")]
    sample: Annotated[
        float,
        _option(
            "Thin out more frequent words; 0 keeps all.",
            0,
            1,
            metavar="T",
            default="by the corpus",
        ),
    ]
    noise_exponent: Annotated[float, _option("Draw noise by count to this power.", -5, 5)]
    subwords: Annotated[
        str, _option("Share character n-grams, such as 3-6, between words.", metavar="MIN-MAX|none")
    ]
    word_weight: Annotated[float, _option("How many n-grams a word's own row counts as.", 1, 1e6)]
    position_weights: Annotated[
        bool,
        _option(
            "Learn how much each offset in the window counts.",
            flags=("--position-weights/--no-position-weights",),
        ),
    ]
    x_max: Annotated[float, _option("The count that gets full weight.", 1e-12, 1e18)]
    shift: Annotated[float, _option("Subtract log K from PMI.", 1e-12, 1e12, metavar="K")]
    smoothing: Annotated[float, _option("The power of the contexts' counts.", 0, 1)]
    singular_exponent: Annotated[float, _option("The power of the singular values.", 0, 2)]
    weighting: Annotated[
        Literal["harmonic", "flat", "log-entropy", "tfidf"],
        _option("", default="harmonic; lsa log-entropy"),
    ]
    emit: Annotated[
        Emit,
        _option(
            "Which vectors answer queries.",
            default="word; sum for glove; blend for --position-weights",
        ),
    ]
    memory: Annotated[int | str, replace(MEMORY, of=MODELS)]
    freeze: Annotated[bool, _option("Hold the words of --init still.")]
    pairs: Annotated[bool, _option("Take `word context` lines.")]
    seed: Annotated[int, replace(SEED, most=2**63 - 1)]


def model_for(options: Mapping[str, Any], init: VectorSet | None = None) -> Model:
    """`options` holds only what the user gave."""
    suits_cbow = init is None or training_options(init.provenance).get("model") == "cbow"
    model = MODELS[
        options.get("model", "cbow" if suits_cbow and not options.get("pairs") else "skipgram")
    ]
    for name in sorted(options.keys() & ModelOptions.__annotations__.keys() - {"model"}):
        if name not in model.names():
            raise does_not_apply(name, f"--model {model.name}")
        kind = model.__dataclass_fields__[name].type
        if get_origin(kind) is Literal and options[name] not in get_args(kind):
            raise does_not_apply(f"{name} {options[name]}", f"--model {model.name}")
    is_open = not options.keys() & {"model", "preset", "loss"} and options.get("window") != "line"
    if init is None and is_open and not options.get("pairs"):
        return model.of(options, {"preset": AUTO})
    if init is None or not issubclass(model, WindowModel):
        return model.of(options)
    inherited = _inherited(init)
    if "preset" in options:
        # A preset wins where it speaks, and may switch on what the old vectors did without.
        preset = model.presets[options["preset"]]
        inherited = {k: value for k, value in without_neutral(inherited).items() if k not in preset}
    return model.of(options, inherited)


def _inherited(old: VectorSet) -> dict[str, Any]:
    """The options that shaped the old vectors. A file records none that was switched off."""
    made, keywords = training_options(old.provenance), group_keywords(ModelOptions)
    options: dict[str, Any] = {"position_weights": False, "subwords": "none", "word_weight": 1.0}
    if old.subwords is not None:
        options["subwords"] = f"{old.subwords.shortest}-{old.subwords.longest}"
    for name in made.keys() & {"window", *options}:
        try:
            options[name] = keywords[name].checked(made[name])
        except (ArgumentError, UsageError) as error:
            raise WvError(f"{old.name}: the record of its training is corrupt: {error}") from None
    return options
