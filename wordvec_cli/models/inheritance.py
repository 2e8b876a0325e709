"""What a warm start takes from the old file, beside its rows."""

from dataclasses import replace

from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError
from wordvec_cli.models.base import Model
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer


def inherited_dim(model: Model, old: VectorSet) -> int:
    if "dim" in model.given and model.dim != old.dim:
        raise UsageError(f"{old.name} has {old.dim} dimensions, so --dim cannot be {model.dim}")
    return old.dim


def spelled_as(old: VectorSet, source: TextSource) -> TextSource:
    """New words must be spelled as the old ones were."""
    if old.tokenizer == NO_TOKENIZER:
        return source
    if source.tokenizer != WordTokenizer():
        check_tokenizer(old, source.tokenizer)
    return source.tokenized_as(old.tokenizer)


def check_tokenizer(old: VectorSet, asked: Tokenizer) -> None:
    if isinstance(asked, WordTokenizer) and isinstance(old.tokenizer, WordTokenizer):
        # The options that cut the old text must still do, whatever the newest rules are.
        asked = replace(asked, rules=old.tokenizer.rules)
    if asked != old.tokenizer and NO_TOKENIZER not in (asked, old.tokenizer):
        raise UsageError(f"{old.name} has its own tokeniser, so --init takes no other")


def check_freeze(is_frozen: bool, old: VectorSet | None) -> None:
    if is_frozen and old is None:
        raise UsageError("--freeze needs --init, the vectors to hold still")
