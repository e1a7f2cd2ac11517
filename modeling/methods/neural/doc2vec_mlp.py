import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.utils.class_weight import compute_sample_weight

from modeling.methods.neural.neural import Progress
from modeling.methods.neural.on_paragraphs import OnParagraphs

_UNITS = 100
_BATCH = 64
_EPOCHS = 10
_FEWEST_STEPS = 200


class Doc2VecMlp(OnParagraphs):
    """One paragraph vector into one hidden layer: the earlier filter that Hiraishi and Ito (2019) cite."""

    sizes = (300,)

    def _fit_on(self, views: list[np.ndarray], classes: np.ndarray, progress: Progress) -> None:
        batch = min(_BATCH, len(classes))
        epochs = max(_EPOCHS, _FEWEST_STEPS * batch // len(classes))
        # scikit-learn divides alpha by the batch size. This is one penalty for all texts, as C = 1 is.
        network = MLPClassifier(
            (_UNITS,),
            alpha=batch / len(classes),
            batch_size=batch,
            learning_rate_init=0.003,
            random_state=np.random.RandomState(self.seed),
        )
        weights = compute_sample_weight("balanced", classes)
        for epoch in range(epochs):
            progress(epoch / epochs)
            network.partial_fit(views[0], classes, sample_weight=weights, classes=range(len(self.classes_)))
        self.weights_, self.biases_ = network.coefs_, network.intercepts_

    def _logits_on(self, views: list[np.ndarray]) -> np.ndarray:
        hidden = np.maximum(views[0] @ self.weights_[0] + self.biases_[0], 0)
        logits = hidden @ self.weights_[1] + self.biases_[1]
        # For two classes scikit-learn gives only the second one's log-odds.
        return np.pad(logits, [(0, 0), (len(self.classes_) - logits.shape[1], 0)])
