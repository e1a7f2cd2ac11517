"""What labels the texts for a filter: the active model or, until there is one, the word lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from annotation.models import Label, Project
from modeling.methods.classifier import REASONS, Reason
from modeling.methods.verdicts import Verdict
from modeling.models import WordList
from modeling.runs.activation import active_run
from modeling.serving.joining import Joiner
from modeling.serving.scoring import Scorer
from modeling.text.analysis import Text
from modeling.text.word_lists import WordMatcher

# A larger request is scored on its own, so that it keeps no single post waiting.
JOINED_CHARACTERS = 2000

Score = Callable[[Sequence[Text]], list[Verdict]]

_matcher = lru_cache(maxsize=32)(WordMatcher)


@dataclass(frozen=True)
class Decider:
    keys: frozenset[str]
    """The labels that it can give."""
    score: Score
    run: int | None = None
    measured: bool = False


def decider_of(project: Project, held: Sequence[Label]) -> Decider | None:
    """The lists also stand in for a model that has learnt none of the held labels."""
    model = None
    if run := active_run(project):
        scorer = Scorer.of_run(run)
        score = partial(_by_model, scorer.score, Joiner(scorer.score))
        model = Decider(frozenset(scorer.keys), score, run.number, run.figures is not None)
        if any(label.key in model.keys for label in held):
            return model
    lists = WordList.objects.filter(label__in=held).order_by("label__position")
    matchers = {
        key: _matcher(tuple(words)) for key, words in lists.values_list("label__key", "words") if words
    }
    return Decider(frozenset(matchers), partial(_by_lists, matchers)) if matchers else model


def _by_model(alone: Score, joined: Score, texts: Sequence[Text]) -> list[Verdict]:
    return (joined if sum(len(text.original) for text in texts) <= JOINED_CHARACTERS else alone)(texts)


def _by_lists(matchers: dict[str, WordMatcher], texts: Sequence[Text]) -> list[Verdict]:
    """A list knows no probabilities, and says nothing of a text that it does not match."""

    def verdict(text: str) -> Verdict:
        for key, matcher in matchers.items():
            if found := matcher.find(text)[:REASONS]:
                return Verdict(
                    key, {}, [Reason(text[at.start : at.end], at.start, at.end, 1) for at in found]
                )
        return Verdict("", {}, [])

    return [verdict(text.original) for text in texts]
