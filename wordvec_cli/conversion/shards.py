"""Reading shards of either kind, and writing their sum."""

from collections.abc import Sequence

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.merging import merge_matrices, merge_vocabularies
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import is_container, read_container
from wordvec_cli.formats.own.matrices import matrix_from, write_cooc
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.streams.inputs import open_ahead
from wordvec_cli.streams.outputs import Output
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


def merge_files(
    paths: Sequence[str], output: Output, pruning: VocabularyFilter | None, threads: int | None
) -> None:
    matrices: list[Matrix] = []
    vocabularies: list[tuple[str, Vocabulary]] = []
    for path in paths:
        with open_ahead(path) as opened:
            if is_container(opened.input):
                output.expect_binary()
                container = read_container(opened.input)
                matrices.append(matrix_from(container))
                container.verify()
            else:
                vocabularies.append((opened.input.name, read_vocabulary(opened)))
        if matrices and vocabularies:
            raise WvError(
                f"{matrices[0].name} is a matrix and {vocabularies[0][0]} a vocabulary; "
                "merge one kind"
            )
    if matrices:
        write_cooc(merge_matrices(matrices, pruning, threads), output)
    else:
        output.write_all(merge_vocabularies(vocabularies, pruning or VocabularyFilter()).lines())
