"""What every model leaves behind, and how it becomes vectors."""

from dataclasses import dataclass, replace
from typing import Literal

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError
from wordvec_cli.provenance import Step, space_id

Emit = Literal["word", "context", "sum", "blend"]


def check_emit(emit: Emit, words: Vocabulary, contexts: Vocabulary) -> None:
    if emit in ("sum", "blend") and contexts is not words:
        raise UsageError(f"--emit {emit} needs one vocabulary, but these contexts have their own")


@dataclass(frozen=True)
class Fitted:
    words: Vocabulary
    word_rows: Floats
    contexts: Vocabulary
    context_rows: Floats

    def only(self, trained: Longs) -> "Fitted":
        """The other words still have their random start, which must not pass for a vector."""
        if len(trained) == len(self.words):
            return self
        progress.note(
            f"no vector for {len(self.words) - len(trained):,} of the words, for lack of a context"
        )
        words = self.words.take(trained)
        fitted = replace(self, words=words, word_rows=self.word_rows[trained])
        if self.contexts is self.words:
            return replace(fitted, contexts=words, context_rows=self.context_rows[trained])
        return fitted

    def vectors(self, emit: Emit, tokenizer: Tokenizer, steps: list[Step]) -> VectorSet:
        """With `context` the two sides change places, so nothing is lost."""
        sides = [(self.words, self.word_rows), (self.contexts, self.context_rows)]
        (words, matrix), (contexts, context_matrix) = sides[::-1] if emit == "context" else sides
        if emit == "sum":
            matrix += context_matrix
        return VectorSet(
            words=words,
            storage=Storage(matrix),
            context_vectors=VectorSet(contexts, Storage(context_matrix)),
            space=space_id(steps, matrix[0].tobytes()),
            tokenizer=tokenizer,
            provenance=steps,
        )
