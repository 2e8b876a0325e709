"""Finding the files of a model, which is a folder or has a name on the Hugging Face Hub."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from glob import glob

from wordvec_cli import progress
from wordvec_cli.errors import WvError, first_line
from wordvec_cli.streams.inputs import PathLike

type FindFile = Callable[[str], str | None]
"""From a file's name within the model to its path here, or None if the model lacks it."""

TOKENIZER = "tokenizer.json"

_NAME = re.compile(r"(\w[\w.-]*)/\w[\w.-]*", re.ASCII)
# Models end in a version at most, as in -v1.5, so this is a mistyped file and stays on the machine.
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")


def is_hub_name(path: str) -> bool:
    """Whether it reads `owner/model`, and nothing here is called so, or called `owner`."""
    named = _NAME.fullmatch(path)
    return bool(named and not os.path.lexists(named[1]) and not _FILE_SUFFIX.search(path))


def is_model(path: PathLike) -> bool:
    return os.path.isdir(path) or (isinstance(path, str) and is_hub_name(path))


def files_of(model: str) -> FindFile:
    if not is_hub_name(model):
        return partial(_in_folder, model)
    import huggingface_hub as hub

    # What was fetched once is not asked for again, so that a model's name keeps its meaning.
    with suppress(OSError, ValueError):
        folder = hub.snapshot_download(model, local_files_only=True, allow_patterns=TOKENIZER)
        if _in_folder(folder, TOKENIZER) and glob(
            "**/*.safetensors", root_dir=folder, recursive=True
        ):
            return partial(_in_folder, folder)
    progress.note(f"fetching {model} from the Hugging Face Hub")
    with _explained(model):
        names = hub.list_repo_files(model)

    def fetch(name: str) -> str | None:
        with _explained(model), hub.utils.disable_progress_bars():
            return hub.hf_hub_download(model, name) if name in names else None

    return fetch


def _in_folder(folder: str, name: str) -> str | None:
    return path if os.path.isfile(path := os.path.join(folder, name)) else None


@contextmanager
def _explained(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The library and its HTTP client have many classes of their own.
        raise WvError(
            f"{model}: no such file or folder, and the Hugging Face Hub gave no model of that "
            f"name ({first_line(error)})"
        ) from error
