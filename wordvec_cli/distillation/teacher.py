"""The model that is distilled, as sentence-transformers runs it on the CPU."""

import hashlib
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any, Protocol

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import unit
from wordvec_cli.errors import WvError, first_line

_SAMPLE = "It was a bright day, and the children played in the garden"
_TRIAL_SHAPE = 32, 6
_LEAST_AGREEMENT = 0.85


class Teacher(Protocol):
    tokenizer_json: bytes
    identity: str
    """A hash of all that decides its answers."""
    overhead: int
    """How many tokens it adds to each question."""

    def answer(self, questions: Longs) -> Floats:
        """A vector for each row of token ids. Any thread may ask."""


@contextmanager
def open_teacher(name: str, prompt: str | None) -> Iterator[Teacher]:
    """PyTorch is held to one thread meanwhile, so that wv's own threads change no number."""
    progress.note(f"loading {name}")
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _quiet():
            teacher = Transformer(_load(name), name, prompt)
        yield teacher
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _quiet() -> Iterator[None]:
    from transformers.utils import logging as their_logging

    had_bars, disabled = their_logging.is_progress_bar_enabled(), logging.root.manager.disable
    their_logging.disable_progress_bar()
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
        if had_bars:
            their_logging.enable_progress_bar()


def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(
            name,
            device="cpu",
            trust_remote_code=False,
            local_files_only=os.path.isdir(name),
            model_kwargs={"dtype": "float32"},
        ).eval()
    except MemoryError:
        raise
    except Exception as error:  # Each library below has classes of its own.
        if "trust_remote_code" in str(error):
            raise WvError(
                f"{name} needs to run its own code, which wv never does; "
                "embed your text with it yourself, and give the vectors to --targets"
            ) from None
        raise WvError(f"{name}: cannot be loaded as a teacher: {first_line(error)}") from error


def _shared_start(first: list[int], second: list[int]) -> list[int]:
    return [
        one
        for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    ]


class Transformer:
    """It is asked in token ids, around which it puts its prompt and its special tokens."""

    def __init__(self, model: Any, name: str, prompt: str | None) -> None:
        self._model, self._name = model, name
        backend = getattr(getattr(model, "tokenizer", None), "backend_tokenizer", None)
        if backend is None:
            raise WvError(
                f"{name} is no transformer with a tokenizer.json; "
                "if it is a static model, every command opens it as it is"
            )
        if prompt is None:
            prompt = model.prompts.get(model.default_prompt_name)
        self._learn_frame(prompt or None)
        self.tokenizer_json: bytes = backend.to_str().encode()
        self.overhead = len(self._before) + len(self._after)
        digest = hashlib.sha256(repr([self._before, self._after, self._facts]).encode())
        for module in list(model)[1:]:
            digest.update(repr(module).encode())
        for tensor in model.state_dict().values():
            digest.update(tensor.contiguous().numpy().tobytes())
        digest.update(b"int8" * self._quantize(backend.get_vocab_size()))
        self.identity = digest.hexdigest()

    def _learn_frame(self, prompt: str | None) -> None:
        """What stays the same around two texts that differ at both ends."""
        features, other = (
            self._model.preprocess([text], prompt=prompt) for text in ("a b", _SAMPLE)
        )
        ids, others = (one["input_ids"][0].tolist() for one in (features, other))
        specials = {*self._model.tokenizer.all_special_ids}
        self._before = [one for one in _shared_start(ids, others) if prompt or one in specials]
        self._after = [one for one in _shared_start(ids[::-1], others[::-1]) if one in specials][
            ::-1
        ]
        self._facts = {key: one for key, one in features.items() if isinstance(one, int | str)}

    def _quantize(self, tokens: int) -> bool:
        """Eight bits halve the time, and the fit averages their noise away. Some models break."""
        import torch

        questions = np.random.default_rng(0).integers(tokens, size=_TRIAL_SHAPE)
        exact, wanted = self._model, self.answer(questions)
        # Not every CPU has PyTorch's integer kernels.
        with suppress(AttributeError, RuntimeError, WvError):
            tools = torch.ao.quantization
            rule = {torch.nn.Linear: tools.per_channel_dynamic_qconfig}
            self._model = tools.quantize_dynamic(exact, rule, dtype=torch.qint8)
            first, second = (
                unit(one - one.mean(axis=0)) for one in (self.answer(questions), wanted)
            )
            if np.sum(first * second, axis=1).mean() >= _LEAST_AGREEMENT:
                return True
        self._model = exact
        return False

    def answer(self, questions: Longs) -> Floats:
        import torch

        before, after = (
            np.tile(np.array(one, int), (len(questions), 1)) for one in (self._before, self._after)
        )
        ids = torch.from_numpy(np.hstack([before, questions, after]))
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids), **self._facts}
        try:
            with torch.inference_mode():
                rows = self._model(features)["sentence_embedding"].float().numpy()
        except (IndexError, KeyError, RuntimeError, ValueError) as error:
            raise WvError(f"{self._name} failed as a teacher: {first_line(error)}") from error
        if not np.isfinite(rows).all():
            raise WvError(f"{self._name} gave NaN or infinity, so it cannot teach")
        return rows
