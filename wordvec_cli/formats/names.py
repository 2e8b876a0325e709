"""The names of the formats, apart from their code so that the command line starts fast."""

from typing import Literal

VectorFormat = Literal["wv", "word2vec", "word2vec-bin"]
TEXT_FORMATS = ("word2vec",)
