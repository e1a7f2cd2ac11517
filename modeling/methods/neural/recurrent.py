"""Hiraishi and Ito's Bi-LSTM and Bi-GRU (2019), on a frozen Hugging Face encoder in place of ELMo."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import torch

from modeling.methods.neural.descent import descend, padded
from modeling.methods.neural.neural import Progress, unwatched
from modeling.methods.neural.offers import DEFAULT_ENCODER
from modeling.methods.neural.on_encoder import Mean, OnEncoder
from modeling.methods.neural.pretrained import DEVICE, Pretrained, fetch
from modeling.text.analysis import Text

_RATE = 0.003
_DROPOUT = 0.2


class Recurrent(OnEncoder):
    layer: ClassVar[Any]
    reading_share = 0.6

    def __init__(
        self,
        model: str = DEFAULT_ENCODER,
        epochs: int = 4,
        units: int = 64,
        max_tokens: int = 128,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.epochs = epochs
        self.units = units
        self.max_tokens = max_tokens
        self.seed = seed

    def prepare(self, texts: Sequence[Text]) -> None:
        _remembered(fetch(self.model, self.max_tokens), texts)

    def fit(self, texts: Sequence[Text], labels: Any, progress: Progress = unwatched) -> Self:
        texts, classes = self._examples(texts, labels)
        encoder = fetch(self.model, self.max_tokens)
        head = self._new_head(encoder.stored["width"]).to(DEVICE)
        chance = torch.Generator(DEVICE).manual_seed(self.seed)

        def logits(states: list[torch.Tensor]) -> torch.Tensor:
            batch, mask = padded(states, DEVICE)
            kept = torch.rand(len(batch), 1, batch.shape[2], generator=chance, device=DEVICE) > _DROPOUT
            return head(batch.float() * kept, mask)

        groups = [{"params": head.parameters(), "lr": _RATE}]
        descend(logits, groups, _remembered(encoder, texts), classes, self.epochs, self.seed, progress)
        self._keep(encoder, head)
        return self

    def _new_head(self, width: int) -> torch.nn.Module:
        return _BothWays(self.layer, width, self.units, len(self.classes_), self.seed)

    def _states(self, texts: Sequence[Text]) -> list[torch.Tensor]:
        return _remembered(self._encoder, texts)


class BiLstm(Recurrent):
    layer = torch.nn.LSTM


class BiGru(Recurrent):
    layer = torch.nn.GRU


class _BothWays(torch.nn.Module):
    """One layer each way, with the padding last in both: on a CPU, packed sequences are slow."""

    def __init__(self, layer: Any, width: int, units: int, classes: int, seed: int) -> None:
        super().__init__()
        self.onwards = layer(width, units, batch_first=True)
        self.backwards = layer(width, units, batch_first=True)
        # PyTorch's own start values, but not from the generator that all runs in the process share.
        chance = torch.Generator().manual_seed(seed)
        for weights in self.parameters():
            torch.nn.init.uniform_(weights, -(units**-0.5), units**-0.5, generator=chance)
        self.output = Mean(2 * units, classes)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Encoders differ in the scale of their vectors.
        states = torch.nn.functional.layer_norm(states, states.shape[2:])
        from_the_end = (mask.sum(dim=1, keepdim=True) - mask.cumsum(dim=1))[..., None]
        both = [self.onwards(states)[0], self.backwards(states.take_along_dim(from_the_end, dim=1))[0]]
        return self.output(torch.cat(both, dim=2), mask)


def _remembered(encoder: Pretrained, texts: Sequence[Text]) -> list[torch.Tensor]:
    """A text keeps its vectors for the next fold, and keeps the encoder in use until its run ends."""
    new = [text for text in texts if encoder not in text.findings]
    for text, states in zip(new, encoder.states(new), strict=True):
        text.findings[encoder] = states
    return [text.findings[encoder] for text in texts]
