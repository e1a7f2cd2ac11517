from collections.abc import Sequence
from typing import Any, Self

import torch

from modeling.methods.neural.descent import descend, padded
from modeling.methods.neural.neural import Progress, unwatched
from modeling.methods.neural.offers import DEFAULT_ENCODER
from modeling.methods.neural.on_encoder import Mean, OnEncoder
from modeling.methods.neural.pretrained import DEVICE, fetch
from modeling.text.analysis import Text

# The head starts from nothing, so it must move faster than the encoder.
_HEAD_RATE = 0.002


class Encoder(OnEncoder):
    """Fine-tunes a pretrained encoder, under a linear layer on the mean of its tokens' vectors.

    The word embeddings stay frozen: they are most of a small model's weights, and few labels touch few of
    them. Dropout stays off, since it would draw on a random generator that all runs in the process share.
    """

    def __init__(
        self,
        model: str = DEFAULT_ENCODER,
        epochs: int = 2,
        learning_rate: float = 0.0001,
        max_tokens: int = 128,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.max_tokens = max_tokens
        self.seed = seed

    def prepare(self, texts: Sequence[Text]) -> None:
        # Held, so that the folds need not read it again.
        self._start = fetch(self.model, self.max_tokens)

    def fit(self, texts: Sequence[Text], labels: Any, progress: Progress = unwatched) -> Self:
        texts, classes = self._examples(texts, labels)
        start = fetch(self.model, self.max_tokens)
        network, head = start.new_network(), self._new_head(start.stored["width"]).to(DEVICE)
        network.get_input_embeddings().requires_grad_(False)

        def logits(tokens: list[torch.Tensor]) -> torch.Tensor:
            ids, mask = padded(tokens, DEVICE)
            with torch.autocast(DEVICE.type, torch.bfloat16, enabled=_has_bfloat16()):
                states = network(ids, attention_mask=mask.long()).last_hidden_state
            return head(states.float(), mask)

        groups = [
            {"params": network.parameters(), "lr": self.learning_rate},
            {"params": head.parameters(), "lr": _HEAD_RATE},
        ]
        descend(logits, groups, start.tokens(texts), classes, self.epochs, self.seed, progress)
        self._keep(start.tuned(network), head)
        return self

    def _new_head(self, width: int) -> torch.nn.Module:
        return Mean(width, len(self.classes_))


def _has_bfloat16() -> bool:
    """Where the hardware lacks it, it is emulated, which is slower than float32."""
    if DEVICE.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
