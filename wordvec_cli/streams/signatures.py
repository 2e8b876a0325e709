"""Saying what a file is, and what to do about it, when it cannot be read as it was given."""

import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from wordvec_cli.errors import WvError

START_BYTES = 512
"""Every signature lies within these. A tar archive's is the furthest in."""
PAPERWORK = re.compile(r"(^|/)(readme|licen[cs]e)([-_.][^/]*)?$", re.IGNORECASE)
ZIP = (b"PK\x03\x04", b"PK\x05\x06")


class _Kind(NamedTuple):
    called: str
    remedy: str
    """FILE stands for the file's name in quotes, which suit both Python and a shell."""

    def error(self, name: str) -> WvError:
        return WvError(f"{name} is {self.called}; {self.remedy.replace('FILE', repr(name))}")


def _python(code: str, lead: str = "convert it with") -> str:
    return f'{lead}: python -c "{code}"'


def _pickle(called: str, code: str, content: str = "it") -> _Kind:
    return _Kind(
        f"{called}, which wv never opens, because a pickle can run code",
        _python(code, f"if you trust it, convert {content} with"),
    )


def _pytorch(arguments: str) -> _Kind:
    return _pickle(
        "a PyTorch file",
        f"import numpy, torch; t = torch.load({arguments}); "
        "t = max(t.values(), key=torch.numel) if isinstance(t, dict) else t; "
        "numpy.save('vectors.npy', t.detach().float().numpy())",
        "its largest tensor",
    )


_GENSIM = _pickle(
    "gensim's pickle",
    "import gensim; m = gensim.models.KeyedVectors.load(FILE); "
    "getattr(m, 'wv', m).save_word2vec_format('vectors.vec')",
)
_PANDAS = _pickle("pandas's pickle", "import pandas; pandas.read_pickle(FILE).to_csv('table.csv')")
_PYTORCH = _pytorch("FILE, 'cpu'")
# PyTorch's restricted loader takes only zip files.
_OLD_PYTORCH = _pytorch("FILE, 'cpu', weights_only=False")
_PICKLE = _pickle(
    "a Python pickle",
    "import pickle, wordvec_cli as wv; d = pickle.load(open(FILE, 'rb')); "
    "wv.Vectors(list(d), list(d.values())).save('vectors.wv')",
    "gensim's vectors with their save_word2vec_format, or a dict of vectors",
)
_PICKLED = {
    b"gensim.": _GENSIM,
    b"pandas": _PANDAS,
    b"torch": _OLD_PYTORCH,
    # The number with which PyTorch's older files begin.
    b"\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19": _OLD_PYTORCH,
}
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]|\([dl]p[01]\n|ccopy_reg\n_reconstructor\n")
_CHECKED_OPCODES = 4

_TO_CSV = _python("import pandas; pandas.read_excel(FILE).to_csv('table.csv', index=False)")
_UNPACK = "unpack it with `{} FILE`, and give wv what was inside"
_UNREAD = {
    rb"(?s).{257}ustar(\x0000|  \0)": _Kind("a tar archive", _UNPACK.format("tar -xf")),
    rb"7z\xbc\xaf\x27\x1c": _Kind("a 7-Zip archive", _UNPACK.format("7z x")),
    rb"Rar!\x1a\x07": _Kind("a RAR archive", _UNPACK.format("unrar x")),
    rb"\x04\x22\x4d\x18": _Kind("compressed with LZ4", "pipe it in, with `lz4 -dc FILE`"),
    rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": _Kind("an old Excel or other Office file", _TO_CSV),
    rb"\x89HDF\r\n\x1a\n": _Kind(
        "an HDF5 file",
        _python(
            "import h5py, numpy; numpy.save('vectors.npy', h5py.File(FILE)['NAME'])",
            "pandas.read_hdf opens one that pandas wrote; otherwise convert its dataset NAME with",
        ),
    ),
    rb"SQLite format 3\0": _Kind(
        "an SQLite database", "pipe in a table, with `sqlite3 -csv -header FILE 'select * from T'`"
    ),
    rb"X\n\0\0\0[\x02\x03]": _Kind(
        "an R object", """convert it with: Rscript -e "write.csv(readRDS(FILE), 'table.csv')\""""
    ),
    rb"%PDF-[12]\.\d\s": _Kind("a PDF document", "pipe in its text, with `pdftotext FILE -`"),
}
_PACKAGES = {
    r"xl/workbook\.(xml|bin)": _Kind("an Excel workbook", _TO_CSV),
    r"word/document\.xml": _Kind("a Word document", "pipe in its text: `pandoc -t plain FILE`"),
    r"META-INF/manifest\.xml": _Kind("an OpenDocument file", f"if it is a sheet, {_TO_CSV}"),
    r"[^/]+/data\.pkl": _PYTORCH,
}

_AS_TEXT = "`wv info FILE` says what it holds, and `wv convert FILE --to tsv` writes that as text"
_NOT_TEXT = {
    rb"PAR1\x15": _Kind(
        "a Parquet table, not text",
        _python("import pandas; pandas.read_parquet(FILE).to_csv('table.csv', index=False)"),
    ),
    rb"ARROW1\0\0": _Kind(
        "an Arrow table, not text",
        _python("import pandas; pandas.read_feather(FILE).to_csv('table.csv', index=False)"),
    ),
    rb"\x93NUMPY": _Kind("a NumPy array, not text", _AS_TEXT),
    # Any other zip was opened on the way.
    rb"PK\x03\x04": _Kind("a SciPy sparse matrix, not text", _AS_TEXT),
    rb"\xba\x16\x4f\x2f": _Kind("a fastText model, not text", _AS_TEXT),
    rb'(?s).{4}\0{4}\{"': _Kind("a safetensors file, as wv's own are, and not text", _AS_TEXT),
    rb"(?s)[0-9]+ [0-9]+ ?\n[^ ]* .*[\0-\x08]": _Kind("word2vec's binary, not text", _AS_TEXT),
    # These two have no signature but the exponents of their float64 numbers.
    rb"(?s)(?=.{,64}[\0-\x08\x80-\xff])(.{7}[\x3d-\x40\xbd-\xc0]){8}": _Kind(
        "probably GloVe's binary vectors, and not text",
        "`wv convert FILE --from glove-bin --labels vocab.txt` reads them",
    ),
    rb"(?s)((...\0){2}.{7}[\x3f-\x41]){2}": _Kind(
        "probably a matrix in GloVe's records, and not text",
        "`wv convert FILE --labels vocab.txt` makes it one that wv trains on",
    ),
}


def refuse_unreadable(start: bytes, name: str) -> None:
    """Raise for a kind of file that no command takes."""
    if _is_pickle(start):
        raise next((kind for mark, kind in _PICKLED.items() if mark in start), _PICKLE).error(name)
    _refuse(_UNREAD, start, name)


def refuse_as_text(start: bytes, name: str) -> None:
    """For a file that failed as text: raise if it is in a format that wv reads elsewhere."""
    _refuse(_NOT_TEXT, start, name)


def refuse_package(members: list[str], name: str) -> None:
    """Raise for a zip that is some program's document, and no archive of files."""
    for pattern, kind in _PACKAGES.items():
        if any(map(re.compile(pattern).fullmatch, members)):
            raise kind.error(name)


def _refuse(kinds: dict[bytes, _Kind], start: bytes, name: str) -> None:
    for pattern, kind in kinds.items():
        if re.match(pattern, start):
            raise kind.error(name)


def _is_pickle(start: bytes) -> bool:
    """Two bytes could be any file's first number, so the next opcodes are parsed, never run."""
    if not _PICKLE_START.match(start):
        return False
    from pickletools import genops

    with suppress(ValueError):
        return bool(list(islice(genops(start), _CHECKED_OPCODES)))
    return False
