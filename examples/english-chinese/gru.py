"""A GRU that reads a sentence into one vector and writes it out again, in English or Chinese."""

import argparse
import random
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

LANGUAGES = ["en", "zh"]
BATCH, LONGEST = 128, 40


class Echo(nn.Module):
    """After the pieces come an end mark, and a start mark for each language."""

    def __init__(self, pieces: list[str], vectors: Tensor, hidden: int) -> None:
        super().__init__()
        self.pieces, self.end, dim = pieces, len(pieces), vectors.shape[1]
        self.numbers = {piece: number for number, piece in enumerate(pieces)}
        rows = nn.functional.normalize(vectors - vectors.mean(0)) * dim**0.5
        rows = torch.cat([rows, torch.randn(1 + len(LANGUAGES), dim)])
        # Frozen, so that the encoder keeps seeing a word and its translation as alike.
        self.embed = nn.Embedding.from_pretrained(rows)
        self.encoder, self.decoder = nn.GRU(dim, hidden), nn.GRU(dim, hidden)
        self.project, self.choose = nn.Linear(hidden, dim), nn.Linear(dim, len(rows))
        self.choose.weight.data = rows / dim**0.5

    def ids(self, line: str) -> list[int]:
        return [self.numbers[piece] for piece in line.split() if piece in self.numbers][:LONGEST]

    def encode(self, sentences: Tensor) -> Tensor:
        """Of sentences of one length, as columns. Backwards, so the first word is read last."""
        ends = torch.full((1, sentences.shape[1]), self.end)
        return self.encoder(self.embed(torch.cat([ends, sentences.flip(0)])))[1]

    def predict(self, previous: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        outputs, state = self.decoder(self.embed(previous), state)
        return self.choose(self.project(outputs)), state


def train(given: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    random.seed(1)
    pieces = Path(given.labels).read_text("utf-8").splitlines()
    vectors = torch.from_numpy(np.load(given.vectors))
    model, by_length = Echo(pieces, vectors, given.hidden), {}
    for language, path in enumerate(given.texts):
        for line in dict.fromkeys(Path(path).read_text("utf-8").splitlines()):
            row = [model.end + 1 + language, *model.ids(line), model.end]
            by_length.setdefault(len(row), []).append(row)
    steps = given.epochs * sum(-(-len(rows) // BATCH) for rows in by_length.values())
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, steps, pct_start=0.1)
    for epoch in range(1, given.epochs + 1):
        batches = [
            batch.T
            for rows in by_length.values()
            for batch in torch.tensor(random.sample(rows, len(rows))).split(BATCH)
        ]
        random.shuffle(batches)
        total = 0.0
        for batch in batches:
            state = model.encode(batch[1:-1])
            # A mapped state is only near a real one, so the decoder must learn to bear noise.
            logits, _ = model.predict(batch[:-1], state + given.noise * torch.randn_like(state))
            loss = nn.functional.cross_entropy(logits.flatten(0, 1), batch[1:].flatten())
            optimizer.zero_grad()
            (loss * batch.shape[1] / BATCH).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / len(batches):.3f}", file=sys.stderr)
    torch.save(
        {"made_of": (pieces, vectors, given.hidden), "weights": model.state_dict()}, given.model
    )


def load(path: str) -> Echo:
    saved = torch.load(path)
    model = Echo(*saved["made_of"])
    model.load_state_dict(saved["weights"])
    return model.requires_grad_(False)


def encode(given: argparse.Namespace) -> None:
    model = load(given.model)
    sentences = (torch.tensor(model.ids(line), dtype=torch.long)[:, None] for line in sys.stdin)
    np.save(given.states, torch.cat([model.encode(one)[0] for one in sentences]).numpy())


def decode(given: argparse.Namespace) -> None:
    model, state = load(given.model), torch.from_numpy(np.load(given.states))[None]
    columns = [torch.full(state.shape[:2], model.end + 1 + LANGUAGES.index(given.language))]
    for _ in range(LONGEST):
        logits, state = model.predict(columns[-1], state)
        columns.append(logits[..., : model.end + 1].argmax(-1))
    for row in torch.cat(columns[1:]).T.tolist():
        print(*(model.pieces[piece] for piece in row[: [*row, model.end].index(model.end)]))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
commands = parser.add_subparsers(required=True)
for command, names in (
    (encode, ["states"]),
    (decode, ["states", "language"]),
    (train, ["vectors", "labels"]),
):
    options = commands.add_parser(command.__name__)
    options.set_defaults(run=command)
    for name in names:
        options.add_argument(name)
options.add_argument("texts", nargs=len(LANGUAGES))
options.add_argument("--hidden", type=int, default=320)
options.add_argument("--epochs", type=int, default=8)
options.add_argument("--noise", type=float, default=0.3)
arguments = parser.parse_args()
arguments.run(arguments)
