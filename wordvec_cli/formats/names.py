"""What the name of an output asks for. wv never writes one format under another's name."""

import os
from collections.abc import Collection

from wordvec_cli.errors import UsageError
from wordvec_cli.extras import need_extra
from wordvec_cli.formats.registry import CALLED, FORMATS, OWN, Format, Holds, format_named, writable
from wordvec_cli.streams.compression import SUFFIXES as COMPRESSED
from wordvec_cli.streams.inputs import PathLike

# Any suffix that is neither here nor in a format, such as .out or .model, promises nothing.
_OTHER_SUFFIXES = """
    map bpe jsonl ndjson xml yaml yml xls xlsx ods docx pdf h5 hdf5 mat pkl pickle kv pt pth onnx
    gguf ftz rds sqlite html htm svg png jpg jpeg gif eps zip tar tgz 7z lz4
"""
_KNOWN = {*_OTHER_SUFFIXES.split(), *(suffix for form in FORMATS for suffix in form.suffixes)}


def split_name(path: PathLike) -> tuple[str, str]:
    """The stem, and the suffix that names a format, which may lie under that of a compression."""
    stem, suffix = os.path.splitext(path)
    if suffix.lower() in COMPRESSED:
        stem, suffix = os.path.splitext(stem)
    return stem, suffix[1:].lower()


def checked_suffix(
    path: PathLike | None, what: str, fitting: Collection[str], remedy: str = ""
) -> str | None:
    """The name's suffix, if it is one of those that `what` can be written as.

    It is None if the name asks for nothing, and an error if it asks for anything else.
    """
    if path is None or (suffix := split_name(path)[1]) not in _KNOWN:
        return None
    if suffix not in fitting:
        names = ", ".join(f".{one}" for one in dict.fromkeys(fitting))
        raise UsageError(
            f"{os.fspath(path)}: {what} cannot be written as .{suffix}; "
            f"end the name in {names or 'something else'}{remedy}"
        )
    return suffix


def format_for(
    path: PathLike | None, holds: Holds, to: str | None = None, default: str = OWN.name
) -> Format:
    """The format `to`, which the name must not contradict; or else the one that it asks for."""
    if to is None:
        forms = writable(holds).values()
        fitting = [suffix for form in forms for suffix in form.suffixes]
        suffix = checked_suffix(path, CALLED[holds], fitting)
        form = next((one for one in forms if suffix in one.suffixes), format_named(default, holds))
    else:
        form = format_named(to, holds)
        checked_suffix(path, f"--to {to}", [*form.suffixes, *["txt"] * form.is_text])
    if form.extra:
        need_extra(form.extra, f"writing {form.name}")
    return form


def check_map_name(path: PathLike | None) -> None:
    remedy = "; `wv convert MAP -o NAME.npy` then writes its matrix"
    checked_suffix(path, "a map", ("map", *OWN.suffixes), remedy)
