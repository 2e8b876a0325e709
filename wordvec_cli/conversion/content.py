"""What a file holds, whatever its format."""

from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.formats.files import Content, DetectedFile, read_detected
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import OpenedPath, PathLike


def read_content(found: DetectedFile, path: PathLike, labels: Labels, verify: bool) -> Content:
    """`word context count` lines are counted as `wv cooc --pairs` counts them."""
    if found.format != "cell-text":
        return read_detected(found, labels, verify)
    from wordvec_cli.counting.matrices import count_matrix
    from wordvec_cli.counting.merging import share_vocabulary
    from wordvec_cli.text.source import TextSource

    labels.refuse(found.source.name)
    return share_vocabulary(
        count_matrix(TextSource([OpenedPath(path, found.source)]), CountSettings("pairs"))
    )
