"""Load a .wv file into torch.nn.Embedding, without wv, and print the cosine of two words."""

import sys
from itertools import pairwise

import torch
from safetensors import safe_open


def load_embedding(path: str) -> tuple[torch.nn.Embedding, dict[str, int]]:
    """The layer, and each word's index in it."""
    with safe_open(path, framework="pt") as file:
        weights = file.get_tensor("vectors")
        if weights.dtype == torch.int8:
            weights = weights * file.get_tensor("vectors.scales")[:, None]
        spelling = bytes(file.get_tensor("words").tolist())
        offsets = file.get_tensor("words.offsets").tolist()
    words = (
        spelling[start:end].decode(errors="surrogateescape") for start, end in pairwise(offsets)
    )
    return torch.nn.Embedding.from_pretrained(weights.float()), {w: i for i, w in enumerate(words)}


if __name__ == "__main__":
    layer, index = load_embedding(sys.argv[1])
    first, second = layer(torch.tensor([index[word] for word in sys.argv[2:]]))
    print(f"{torch.cosine_similarity(first, second, dim=0):.6f}")
