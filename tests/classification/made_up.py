"""Labelled text, and a fastText classifier whose answers can be worked out by hand."""

import struct

import numpy as np

TOPICS = {
    "fruit": ["apple", "banana", "cherry", "mango", "plum"],
    "metal": ["copper", "iron", "nickel", "silver", "zinc"],
    "sport": ["cricket", "hockey", "rugby", "soccer", "tennis"],
}
FILLERS = ["the", "a", "of", "and", "is", "what", "?"]


def labelled_rows(count, seed=0, labels_in_line=1):
    """Each line's labels, and a text with two words of each among four fillers."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(count):
        labels = random.choice(list(TOPICS), labels_in_line, replace=False).tolist()
        words = [word for label in labels for word in random.choice(TOPICS[label], 2)]
        rows.append((labels, " ".join(random.permutation([*words, *random.choice(FILLERS, 4)]))))
    return rows


def labelled_lines(count, seed=0, labels_in_line=1):
    return "".join(
        " ".join([*(f"__label__{label}" for label in labels), text]) + "\n"
        for labels, text in labelled_rows(count, seed, labels_in_line)
    )


def fasttext_classifier(loss=3, is_quantised=False):
    """`</s>`, `b` and `d` have the rows (0, 0), (3, 0) and (0, 3), and every bucket zeros."""
    head = struct.pack("<14id", 793712314, 12, 2, 5, 5, 1, 5, 2, loss, 3, 4, 0, 0, 100, 1e-4)
    entries = [b"</s>", b"b", b"d", b"__label__a", b"__label__c"]
    head += struct.pack("<3i2q", 5, 3, 2, 10, -1)
    head += b"".join(word + struct.pack("<xqb", 9 - n, n > 2) for n, word in enumerate(entries))
    inputs, outputs = np.zeros((256, 2), "<f4"), np.eye(2, dtype="<f4")
    inputs[1:3] = 3 * outputs
    if is_quantised:
        head += struct.pack("<??2qi", True, False, 7, 2, 7) + bytes(range(7))
        head += struct.pack("<4i", 2, 1, 2, 2) + inputs.tobytes()
    else:
        head += struct.pack("<?2q", False, 7, 2) + inputs[:7].tobytes()
    return head + struct.pack("<?2q", False, 2, 2) + outputs.tobytes()
