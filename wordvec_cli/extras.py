"""Libraries that only some jobs need, and that an extra installs."""

from importlib.util import find_spec

from wordvec_cli.errors import WvError

_MODULES = {
    "zh": ("rjieba", "opencc"),
    "ja": ("fugashi", "unidic_lite"),
    "th": ("nlpo3", "pythainlp"),
    "plot": ("matplotlib", "openTSNE", "sklearn"),
    "arrow": ("pyarrow",),
    "bleu": ("sacrebleu",),
    "distill": ("sentence_transformers", "torch"),
    "cluster": ("distributed",),
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def how_to_install(extra: str) -> str:
    return f"the {extra} extra (in wv's folder: pip install '.[{extra}]')"


def need_extra(extra: str, job: str) -> None:
    if not has_extra(extra):
        raise WvError(f"{job} needs {how_to_install(extra)}")
