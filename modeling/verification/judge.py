"""Answering "did the same person write this?" with a run's model. Pasted texts are never kept."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Self, cast

from annotation.messages import Refusal
from annotation.models import Project
from annotation.pairs import pool
from modeling.evaluation.authors import Post, group_posts, joined
from modeling.evaluation.case_results import Evidence
from modeling.evaluation.cases import KEYS, Case
from modeling.evaluation.fewer import Trials
from modeling.evaluation.pair_measures import close_calls, odds
from modeling.methods.verification.verifier import Scores, Verifier
from modeling.models import Run
from modeling.runs.loading import model_of
from modeling.serving.scoring_limits import require_scorable
from modeling.text.analysis import Text
from modeling.text.substance import has_japanese
from modeling.verification.breakdown import Measured, like_question
from modeling.verification.serving import serving_run
from modeling.verification.tested import case_results, served_threshold

# Whatever a run was tested on, a text with fewer characters than this, spaces apart, gets no answer.
LEAST_CHARACTERS = 30
NEWEST_POSTS = 2000


@dataclass(frozen=True)
class Answer:
    label: str
    """One of "same", "different", or "unknown" for too little text, which leaves the rest empty."""
    needed_length: int
    scores: dict[str, float] | None = None
    prior: float | None = None
    likelihood_ratio: float | None = None
    threshold: float | None = None
    close_call: bool = False
    style_score: float | None = None
    evidence: list[Evidence] = field(default_factory=list)
    measured: Measured | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Judge:
    run: Run
    model: Verifier

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run, cast(Verifier, model_of(run)))

    @classmethod
    def serving(cls, project: Project) -> Self:
        return cls.of(serving_run(project))

    @property
    def needed_length(self) -> int:
        """The run's `min_length`, or less if it was tested on shorter texts."""
        length = self.model.limits.min_length
        if self.run.figures:
            results = case_results(self.run)
            length = min(length, int(results.length[results.tested].min()))
        return max(length, LEAST_CHARACTERS)

    def case(self, text: str, references: Sequence[str] = (), author: str = "") -> Case:
        """The references are the given texts or the author's newest posts, joined as in the run."""
        if bool(references) == bool(author):
            raise Refusal("Give either reference texts or an author of the project.")
        require_scorable(len(references), len(text) + sum(map(len, references)))
        if not author:
            return Case(tuple(map(joined, self._grouped(references))), Text(text))
        posts = pool(self.run.project).filter(author=author).order_by("-id")
        own = dict.fromkeys(posts.values_list("text", flat=True)[:NEWEST_POSTS])
        if not own:
            raise Refusal("This project has no posts by “%(author)s”.", author=author[:100])
        # A post must not vouch for itself.
        others = [each for each in own if each.split() != text.split()]
        return Case(
            tuple(map(_project_text, self._grouped(others)[: self.model.limits.max_texts])), Text(text)
        )

    def answer(self, case: Case) -> Answer:
        needed, questioned = self.needed_length, case.questioned.original
        sides = questioned, "".join(text.original for text in case.references)
        if not all(_enough(side, needed) for side in sides):
            return Answer("unknown", needed)
        scores, evidence = self.model.examine(case)
        different, threshold = float(scores.different[0]), self.thresholds(scores)[0]
        return Answer(
            label=KEYS[different > threshold],
            needed_length=needed,
            scores=dict(zip(KEYS, (1 - different, different), strict=True)),
            prior=float(self.model.prior_),
            likelihood_ratio=float(odds(different) / odds(self.model.prior_)),
            threshold=threshold,
            close_call=bool(close_calls(different, threshold)),
            style_score=float(scores.by_style[0]),
            evidence=evidence,
            measured=self._measured(case),
        )

    def thresholds(self, scores: Scores) -> list[float]:
        """A saved threshold moves those for other numbers of references along with it."""
        moved = odds(scores.threshold) * self._shift
        return (moved / (1 + moved)).tolist()

    @property
    def _shift(self) -> float:
        return float(odds(served_threshold(self.run)) / odds(self.model.threshold_))

    def _grouped(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        posts = [Post(index, text) for index, text in enumerate(texts) if text.strip()]
        groups = group_posts(posts, self.model.limits)
        used = {post.id for group in groups for post in group}
        rest = tuple(post for post in posts if post.id not in used)
        return [tuple(post.text for post in group) for group in (*groups, rest) if group]

    def _measured(self, case: Case) -> Measured | None:
        if not self.run.figures:
            return None
        size = len(case.questioned.original), len(case.references)
        return like_question(case_results(self.run), Trials(**self.model.trials_), self._shift, *size)


def _enough(side: str, needed: int) -> bool:
    return (
        len(side) >= needed and len("".join(side.split())) >= LEAST_CHARACTERS and has_japanese(side, needed)
    )


@lru_cache(maxsize=200)
def _project_text(posts: tuple[str, ...]) -> Text:
    """A `Text` keeps its analysis, so asking about an author again reads only the questioned text."""
    return joined(posts)
