from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from modeling.methods.neural.descent import by_length, padded
from modeling.methods.neural.neural import Neural
from modeling.methods.neural.pretrained import DEVICE, Pretrained
from modeling.methods.neural.vetting import vetted
from modeling.text.analysis import Text


class OnEncoder(Neural):
    """A head that turns an encoder's vector for each token into logits. The model file holds both."""

    encoder_: dict[str, Any]
    head_: dict[str, np.ndarray]

    @abstractmethod
    def _new_head(self, width: int) -> torch.nn.Module:
        """Takes the vectors (texts × tokens × width) and the mask of the tokens that are no padding."""

    def vet(self) -> None:
        self.encoder_ = vetted(self.encoder_)

    @cached_property
    def _encoder(self) -> Pretrained:
        return Pretrained(self.encoder_)

    @cached_property
    def _head(self) -> torch.nn.Module:
        head = self._new_head(self._encoder.stored["width"])
        head.load_state_dict({name: torch.from_numpy(array) for name, array in self.head_.items()})
        return head.requires_grad_(False).to(DEVICE)

    def _keep(self, encoder: Pretrained, head: torch.nn.Module) -> None:
        self._encoder, self.encoder_ = encoder, encoder.stored
        self._head = head.requires_grad_(False)
        self.head_ = {name: value.cpu().numpy() for name, value in head.state_dict().items()}

    def _states(self, texts: Sequence[Text]) -> list[torch.Tensor]:
        return self._encoder.states(texts)

    def _logits(self, texts: Sequence[Text]) -> np.ndarray:
        states, logits = self._states(texts), np.zeros((len(texts), len(self.classes_)))
        for rows in by_length(states):
            batch, mask = padded([states[row] for row in rows], DEVICE)
            logits[rows] = self._head(batch.float(), mask).cpu().numpy()
        return logits

    def _salience(self, text: Text, towards: int) -> np.ndarray:
        """Gradient × how a token's vector differs from the text's mean, three quarters of the way up.

        The last layer has smeared a word's effect over its neighbours, and the first's gradient is noisy.
        """
        network, (tokens,) = self._encoder.network, self._encoder.tokens([text])
        ids, mask = padded([tokens], DEVICE)
        embedded = network.get_input_embeddings()(ids).requires_grad_()
        found = network(inputs_embeds=embedded, attention_mask=mask.long(), output_hidden_states=True)
        (logits,) = self._head(found.last_hidden_state, mask)
        layer = found.hidden_states[3 * len(found.hidden_states) // 4]
        (gradient,) = torch.autograd.grad(logits[towards] - logits.mean(), layer)
        shares = (gradient * (layer - layer.mean(dim=1, keepdim=True)).detach())[0].sum(dim=1)
        return self._encoder.by_word(text, tokens, (shares - shares.min()).cpu().numpy())


class Mean(torch.nn.Module):
    """A linear layer on the mean of the tokens' vectors."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(width, classes))
        self.bias = torch.nn.Parameter(torch.zeros(classes))

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        mean = (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
        return mean @ self.weight + self.bias
