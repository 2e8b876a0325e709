"""One pass over labelled text, which numbers its words and pairs and keeps each line's bag."""

import hashlib
from collections.abc import Sequence

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.runs import run_totals
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.kernels.features import KIND, WORD
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import canonical_json
from wordvec_cli.text.features import FeatureIndex
from wordvec_cli.text.label_cells import Cell, LabelReader, is_blank
from wordvec_cli.text.labelled import LabelledText, Piece
from wordvec_cli.text.tokenizers.symbols import SymbolCutter
from wordvec_cli.training.bag_store import BagStore


class Examples:
    def __init__(self, text: LabelledText, keep_case: bool, workers: Workers) -> None:
        self.name, self.cut = text.source.name, SymbolCutter(keep_case)
        self.index, self.bags = FeatureIndex(), BagStore()
        self.words: list[bytes] = []
        """Those features that are words, in order."""
        frequencies, digest, reader = (
            np.zeros(0, np.int64),
            hashlib.sha256(),
            LabelReader(self.name, text.separator),
        )
        self.unlabelled, self.first_unlabelled = 0, ""
        """How many lines have words and no label. They are left out."""
        marks = []
        for tokens, cells, unlabelled in workers.map(self._tokenized, text.pieces()):
            self.unlabelled += len(unlabelled)
            self.first_unlabelled = self.first_unlabelled or b"".join(unlabelled[:1]).decode()
            digest.update(tokens)
            reader.add(cells)
            self.bags.append(bags := self.add_words(tokens))
            if len(frequencies) < len(self.index.keys):
                frequencies = np.pad(frequencies, (0, len(self.index.keys)))
            np.add.at(frequencies, bags.ids, 1)
            marks.append(run_totals(self.index.keys[bags.ids], bags.starts))
        if not (self.words or self.unlabelled):
            raise text.source.empty()
        self.frequencies = frequencies[: len(self.index.keys)]
        """For each feature of the text, how many lines hold it."""
        self.labels = names, starts, ids = reader.labels()
        digest.update(canonical_json(names) + starts.tobytes() + ids.tobytes())
        if not self.words:
            raise WvError(f"{self.name}: no line has both a label and some text")
        self.sha256, self.distinct_lines = digest.hexdigest(), len(np.unique(np.concatenate(marks)))

    def _tokenized(self, piece: Piece) -> tuple[bytes, Sequence[Cell], list[bytes]]:
        """The tokens and the cells of the lines that have a label, and the other lines."""
        text, cells = piece.parted()
        tokens, blanks = self.cut(text), set(filter(is_blank, set(cells)))
        if not blanks:
            return tokens, cells, []
        lines = list(zip(tokens.split(b"\n"), cells, strict=False))
        kept = b"".join(line + b"\n" for line, cell in lines if cell not in blanks)
        others = [line for line, cell in lines if line and cell in blanks]
        return kept, [cell for cell in cells if cell not in blanks], others

    def add_words(self, tokens: bytes) -> Bags:
        """Number the features of some lines, and return their bags."""
        before, (bags, spans, _) = len(self.index.keys), self.index.add(tokens)
        # New ids come in rising order, so each first occurs where the highest so far rises.
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(np.insert(bags.ids, 0, before - 1))))
        new = spans[firsts[self.index.keys[before:] & KIND == WORD]]
        self.words += [tokens[start:end] for start, end in new.tolist()]
        return bags

    @property
    def word_ids(self) -> Longs:
        return np.flatnonzero(self.index.keys & KIND == WORD)
