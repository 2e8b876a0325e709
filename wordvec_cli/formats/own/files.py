"""wv's own container as one of the formats, whatever kind of thing it holds."""

from pkgutil import resolve_name
from typing import Any

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.formats.container import KINDS, is_container, is_foreign, read_container
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.own.matrices import write_cooc
from wordvec_cli.formats.own.vectors import write_wv
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output


def recognizes(source: Input) -> bool:
    return is_container(source) and not is_foreign(source)


def read(source: Input, labels: Labels, verify: bool = False) -> Any:
    """With `verify`, all of the file is checked against its digest."""
    labels.refuse(source.name)
    container = read_container(source)
    if (reader := KINDS[container.kind].reader) is None:
        container.expect("vectors")
    content = resolve_name(f"{__package__}.{reader}")(container)
    if verify:
        container.verify()
    return content


def write(content: VectorSet | Matrix, output: Output) -> None:
    if isinstance(content, Matrix):
        write_cooc(content, output)
    else:
        write_wv(content, output)
