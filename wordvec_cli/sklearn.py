"""For scikit-learn: a transformer from texts to vectors, and a classifier of texts."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, Unpack, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets, is_multilabel

from wordvec_cli.api.classifiers import train_classifier
from wordvec_cli.api.corpora import text_source
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import as_wv_errors
from wordvec_cli.api.rows import is_table
from wordvec_cli.api.training import train
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.arrays import Floats
from wordvec_cli.errors import ArgumentError, UsageError, WvError
from wordvec_cli.models.options import ModelOptions
from wordvec_cli.options.keywords import group_keywords
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.queries.embedding import embed
from wordvec_cli.streams.inputs import PathLike

_MODEL_KEYWORDS = group_keywords(ModelOptions)


class _UnfittedError(WvError, NotFittedError):  # type: ignore[misc]
    pass


class Embedder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each text the mean of its words' vectors, or zeros if it has no known word.

    `fit` trains the vectors on the texts, with the options of `train` that shape a model. With
    `vectors`, which are Vectors or a path, it takes those instead. `tokenize` defaults to True for
    strings, and to False for lists of tokens. After `fit`, `vectors_` holds the vectors.
    """

    def __init__(
        self,
        vectors: Vectors | PathLike | None = None,
        *,
        pooling: Literal["mean", "sif"] = "mean",
        tokenize: bool | None = None,
        threads: int | None = None,
        **options: Unpack[ModelOptions],
    ) -> None:
        for name in options.keys() - _MODEL_KEYWORDS.keys():
            raise ArgumentError(f"Embedder() has no option {name}")
        self.vectors, self.pooling, self.tokenize, self.threads = (
            vectors,
            pooling,
            tokenize,
            threads,
        )
        # scikit-learn wants each parameter kept as it was given, and checked only by `fit`.
        for name in _MODEL_KEYWORDS:
            setattr(self, name, options.get(name))

    def fit(self, texts: Iterable[Any], y: object = None) -> Self:
        """Train the vectors, or open the given ones."""
        lines = _lines(texts)
        if self.pooling not in ("mean", "sif"):
            raise UsageError(f"pooling must be 'mean' or 'sif', not {self.pooling!r}")
        options = {name: getattr(self, name) for name in _MODEL_KEYWORDS}
        options = {name: value for name, value in options.items() if value is not None}
        if self.vectors is None:
            self.vectors_ = train(
                iter(lines), tokenize=self._is_raw(lines), threads=self.threads, **options
            )
            return self
        for name in options:
            raise does_not_apply(name, "vectors that are trained already")
        with as_wv_errors():
            self.vectors_ = wrap(parts_of(self.vectors))
        return self

    def fit_transform(self, texts: Iterable[Any], y: object = None) -> Floats:
        """Both steps, reading a generator only once."""
        lines = _lines(texts)
        return self.fit(lines).transform(lines)

    def transform(self, texts: Iterable[Any]) -> Floats:
        """A matrix with a row for each text."""
        lines, parts = _lines(texts), parts_of(self._fitted())
        # Vectors from elsewhere may tell the cases apart, and a lookup falls back to lower case.
        is_raw = self._is_raw(lines)
        source = text_source(iter(lines), {"tokenize": is_raw, "keep_case": is_raw})
        return embed(parts, source, self.pooling, self.threads, needs_known=False).rows()

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        return np.array([f"embedder{column}" for column in range(self._fitted().dim)], object)

    def __sklearn_tags__(self) -> Any:
        return _for_texts(super().__sklearn_tags__())

    def _fitted(self) -> Vectors:
        if not hasattr(self, "vectors_"):
            raise _UnfittedError("this Embedder is not fitted yet; call fit first")
        return self.vectors_

    def _is_raw(self, lines: list[Any]) -> bool:
        return (
            any(isinstance(line, str) for line in lines) if self.tokenize is None else self.tokenize
        )


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`train_classifier`, with its options. After `fit`, `classifier_` holds the Classifier.

    `y` has a label for each text. For several, it is a matrix of 0 and 1 with a column for each
    label, as MultiLabelBinarizer makes, and `predict` then gives such a matrix too.
    """

    def __init__(
        self,
        vectors: Vectors | PathLike | None = None,
        *,
        cost: float | None = None,
        epochs: int | None = None,
        dim: int | None = None,
        subwords: str | None = None,
        balanced: bool = False,
        keep_case: bool = False,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.vectors, self.cost, self.epochs, self.dim = vectors, cost, epochs, dim
        self.subwords, self.balanced, self.keep_case = subwords, balanced, keep_case
        self.seed, self.threads = seed, threads

    def fit(self, texts: Iterable[Any], y: Any) -> Self:
        check_classification_targets(y)
        self._is_matrix = is_multilabel(y)
        if self._is_matrix:
            marks = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            self.classes_, numbers = np.arange(marks.shape[1]), list(map(np.flatnonzero, marks))
        else:
            self.classes_, found = np.unique(np.ravel(y), return_inverse=True)
            numbers = found.tolist()
        self.classifier_ = train_classifier(
            iter(_lines(texts)), numbers, **self.get_params(deep=False)
        )
        return self

    def predict_proba(self, texts: Iterable[Any]) -> Floats:
        """A row for each text, with a column for each of `classes_`."""
        if not hasattr(self, "classifier_"):
            raise _UnfittedError("this TextClassifier is not fitted yet; call fit first")
        found = self.classifier_.probabilities(iter(_lines(texts)), threads=self.threads)
        chances = np.zeros((len(found), len(self.classes_)), np.float32)
        chances[:, list(map(int, self.classifier_.labels))] = found
        return chances

    def predict(self, texts: Iterable[Any]) -> NDArray[Any]:
        """The likeliest label; or in a matrix, every label that is likelier than not."""
        chances = self.predict_proba(texts)
        return (chances > 0.5).astype(int) if self._is_matrix else self.classes_[chances.argmax(1)]

    def __sklearn_tags__(self) -> Any:
        tags = _for_texts(super().__sklearn_tags__())
        tags.classifier_tags.multi_label = True
        return tags


def _for_texts(tags: Any) -> Any:
    tags.input_tags.string, tags.input_tags.two_d_array = True, False
    return tags


def _lines(texts: Any) -> list[Any]:
    if getattr(texts, "shape", ())[1:] == (1,):
        return np.asarray(texts)[:, 0].tolist()
    if (
        is_table(texts)
        or isinstance(texts, str | bytes | Mapping)
        or not isinstance(texts, Iterable)
    ):
        raise WvError(f"give a list or one column of texts, not {type(texts).__name__}")
    return texts.to_list() if hasattr(texts, "to_list") else list(texts)


# scikit-learn finds the parameters in the signature.
cast(Any, Embedder.__init__).__signature__ = inspect.Signature(
    [
        *list(inspect.signature(Embedder.__init__).parameters.values())[:-1],
        *(keyword.parameter.replace(default=None) for keyword in _MODEL_KEYWORDS.values()),
    ]
)
