"""Batching sequences, and training on them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from modeling.methods.neural.neural import Progress

_BATCH = 32
_BATCHES_AN_EPOCH = 30
_TOKENS_A_BATCH = 2048
_WARM_UP = 0.1


def padded(sequences: Sequence[torch.Tensor], device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences side by side, and a mask that is false on the padding."""
    batch = pad_sequence(list(sequences), batch_first=True).to(device)
    lengths = torch.tensor([len(each) for each in sequences], device=device)
    return batch, torch.arange(batch.shape[1], device=device) < lengths[:, None]


def by_length(sequences: Sequence[torch.Tensor]) -> Iterator[list[int]]:
    """Batches of row numbers that need little padding."""
    rows = sorted(range(len(sequences)), key=lambda row: -len(sequences[row]))
    start = 0
    while start < len(rows):
        size = max(1, _TOKENS_A_BATCH // len(sequences[rows[start]]))
        yield rows[start : start + size]
        start += size


def descend(
    logits: Callable[[list[torch.Tensor]], torch.Tensor],
    groups: list[dict[str, Any]],
    sequences: Sequence[torch.Tensor],
    classes: np.ndarray,
    epochs: int,
    seed: int,
    progress: Progress,
) -> None:
    """AdamW on the log loss, with all classes weighing the same and a rate that rises, then falls to zero."""
    if not sequences:
        return
    chance, lengths = np.random.default_rng(seed), np.array([len(each) for each in sequences])
    batches = [rows for _ in range(epochs) for rows in _shuffled(lengths, chance)]
    counts = np.bincount(classes)
    weights = torch.tensor(len(classes) / np.count_nonzero(counts) / counts[classes], dtype=torch.float32)
    optimiser = torch.optim.AdamW(groups, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    learning = [each for group in optimiser.param_groups for each in group["params"]]
    for step, rows in enumerate(batches):
        progress(step / len(batches))
        at = (step + 0.5) / len(batches)
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(at / _WARM_UP, (1 - at) / (1 - _WARM_UP))
        found = logits([sequences[row] for row in rows]).float().cpu()
        losses = torch.nn.functional.cross_entropy(found, torch.tensor(classes[rows]), reduction="none")
        (losses * weights[rows]).mean().backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        optimiser.zero_grad()


def _shuffled(lengths: np.ndarray, chance: np.random.Generator) -> list[np.ndarray]:
    """A batch holds texts of about one length. Few texts get small batches, to have steps enough."""
    size = int(np.clip(len(lengths) // _BATCHES_AN_EPOCH, 4, _BATCH))
    order = (lengths * chance.uniform(0.85, 1.15, len(lengths))).argsort()
    return [order[start : start + size] for start in chance.permutation(np.arange(0, len(order), size))]
