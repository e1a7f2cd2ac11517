import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.preprocessing import normalize
from sklearn.utils.class_weight import compute_sample_weight

from modeling.methods.neural.neural import Progress
from modeling.methods.neural.on_paragraphs import OnParagraphs


class Doc2Vec(OnParagraphs):
    """Hiraishi and Ito (2019), equation 5: the class whose centroids have the largest mean cosine.

    The paper gives no probabilities. These are a softmax of the cosines, as sharp as suits the training
    texts when each is left out of its own centroid.
    """

    sizes = (300, 600, 800)

    def _fit_on(self, views: list[np.ndarray], classes: np.ndarray, progress: Progress) -> None:
        truth = np.eye(len(self.classes_), dtype=bool)[classes]
        sums = [truth.T @ view for view in views]
        self.centroids_ = list(map(normalize, sums))
        cosines = self._cosines(views)
        own = [
            (view * normalize(total[classes] - view)).sum(axis=1)
            for view, total in zip(views, sums, strict=True)
        ]
        cosines[truth] = np.mean(own, axis=0)
        weights = compute_sample_weight("balanced", classes)
        best = minimize_scalar(lambda x: -weights @ log_softmax(x * cosines, axis=1)[truth], bounds=(1, 30))
        self.sharpness_ = float(best.x)

    def _logits_on(self, views: list[np.ndarray]) -> np.ndarray:
        return self.sharpness_ * self._cosines(views)

    def _cosines(self, views: list[np.ndarray]) -> np.ndarray:
        return np.mean([view @ each.T for view, each in zip(views, self.centroids_, strict=True)], axis=0)
