"""Reading shards of either kind, and adding them up."""

from collections.abc import Callable, Iterable

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.merging import merge_matrices, merge_vocabularies
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import is_container
from wordvec_cli.formats.own.matrices import read_matrix
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.streams.inputs import PathLike, open_ahead
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


def merge_shards(
    shards: Iterable[PathLike | Matrix],
    pruning: VocabularyFilter | None,
    threads: int | None,
    on_kind: Callable[[bool], object],
) -> Matrix | Vocabulary:
    """Before the work starts, `on_kind` hears whether the shards are matrices."""
    matrices: list[Matrix] = []
    vocabularies: list[tuple[str, Vocabulary]] = []
    for shard in shards:
        if isinstance(shard, Matrix):
            matrices.append(shard)
        else:
            with open_ahead(shard) as opened:
                if is_container(opened.input):
                    matrices.append(read_matrix(opened.input))
                else:
                    vocabularies.append((opened.input.name, read_vocabulary(opened)))
        if matrices and vocabularies:
            raise WvError(
                f"{matrices[0].name} is a matrix and {vocabularies[0][0]} a vocabulary; "
                "merge one kind"
            )
        on_kind(bool(matrices))
    if matrices:
        return merge_matrices(matrices, pruning, threads)
    return merge_vocabularies(vocabularies, pruning or VocabularyFilter())
