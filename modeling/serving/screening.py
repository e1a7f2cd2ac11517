"""Deciding whether posts are allowed or held. Nothing is stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Literal

from annotation.formats.sentences import Span, sentence_spans
from annotation.messages import Message, Refusal
from annotation.models import Project
from annotation.wording import say
from modeling.serving.filters import Filter, filter_of
from modeling.serving.scoring_limits import require_few_sentences, require_scorable

if TYPE_CHECKING:
    from modeling.methods.classifier import Reason
    from modeling.methods.verdicts import Verdict
    from modeling.text.analysis import Text

Action = Literal["allow", "hold"]


@dataclass(frozen=True)
class Incoming:
    """A post, and what stands around it. Only models of sentences learn from context, and read it."""

    text: str
    before: str = ""
    after: str = ""

    def __len__(self) -> int:
        return len(self.text) + len(self.before) + len(self.after)


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    """With `start`, its place in the post, in code points."""
    label: str | None
    scores: dict[str, float]
    reasons: "list[Reason]"
    risk: float


@dataclass(frozen=True)
class Screening:
    """In a project of sentences, the label, scores, reasons and risk are those of the worst sentence."""

    label: str | None
    """None where a word list finds nothing."""
    scores: dict[str, float]
    reasons: "list[Reason]"
    action: Action | None
    verdict: Action | None
    """What the action would be outside watch-only mode. None if the filter cannot tell: see `warning`."""
    risk: float
    """The scores of the held labels, added up. A word list gives 1 or 0."""
    sentences: list[Sentence]
    run: int | None
    measured: bool
    """Whether the decider is a model that was tested on people's labels."""
    warning: str | None

    def share(self, keys: Collection[str]) -> float:
        """The score of these labels together, in the sentence where it is highest."""
        parts: Sequence[Sentence | Screening] = self.sentences or [self]
        return max(share(part, keys) for part in parts)


def share(judged: "Verdict | Sentence | Screening", keys: Collection[str]) -> float:
    if not judged.scores:
        return float(judged.label in keys)
    return min(1.0, sum((score for key, score in judged.scores.items() if key in keys), 0.0))


def screen(project: Project, posts: Sequence[str | Incoming]) -> list[Screening]:
    """Each gets an action. A filter that cannot tell refuses, unless it only watches."""
    current = filter_of(project)
    if not current.watch_only:
        refuse_for(current.obstacle)
    return screen_with(current, checked(posts))


def deciding_filter(project: Project) -> Filter:
    """For a protocol that has no way to warn."""
    current = filter_of(project)
    refuse_for(current.obstacle)
    return current


def scoring_filter(project: Project) -> Filter:
    """One that has something to score with, though it may hold nothing."""
    current = filter_of(project)
    if current.decider is None:
        refuse_for(current.obstacle)
    return current


def refuse_for(obstacle: Message | None) -> None:
    if obstacle:
        raise Refusal(obstacle.template, **obstacle.values)


def checked(given: Sequence[str | Incoming]) -> list[Incoming]:
    require_scorable(len(given), sum(map(len, given)))
    posts = [Incoming(post) if isinstance(post, str) else post for post in given]
    for number, post in enumerate(posts, 1):
        if not post.text.strip():
            raise Refusal("Text %(number)s is empty, so there is nothing to score.", number=number)
    return posts


def screen_with(current: Filter, posts: Sequence[Incoming]) -> list[Screening]:
    from modeling.text.analysis import Text

    decider, warning = current.decider, say(obstacle) if (obstacle := current.obstacle) else None
    run, measured = (decider.run, decider.measured) if decider else (None, False)

    def screening(worst: Sentence, sentences: list[Sentence]) -> Screening:
        verdict: Action | None = None if warning else "hold" if worst.label in current.held else "allow"
        action: Action | None = "allow" if current.watch_only else verdict
        found = worst.label, worst.scores, worst.reasons
        return Screening(*found, action, verdict, worst.risk, sentences, run, measured, warning)

    def gravity(sentence: Sentence) -> tuple[bool, bool, float]:
        return sentence.label in current.held, sentence.label in current.abuse, sentence.risk

    if decider is None or not posts:
        return [screening(Sentence(0, 0, None, {}, [], 0.0), []) for _ in posts]
    if not current.by_sentence:
        whole = zip(posts, decider.score([Text(post.text) for post in posts]), strict=True)
        return [screening(_placed(current, (0, len(post.text)), found), []) for post, found in whole]
    spans = [sentence_spans(post.text) or [(0, len(post.text))] for post in posts]
    require_few_sentences(sum(map(len, spans)))
    texts = [text for post, own in zip(posts, spans, strict=True) for text in _in_context(post, own)]
    verdicts = iter(decider.score(texts))
    cut = [
        [_placed(current, span, found) for span, found in zip(own, islice(verdicts, len(own)), strict=True)]
        for own in spans
    ]
    return [screening(max(sentences, key=gravity), sentences) for sentences in cut]


def _placed(current: Filter, span: Span, verdict: "Verdict") -> Sentence:
    reasons = verdict.reasons_from(span[0])
    return Sentence(*span, verdict.label or None, verdict.scores, reasons, share(verdict, current.held))


def _in_context(post: Incoming, spans: list[Span]) -> "list[Text]":
    from modeling.text.analysis import Text

    def sentences(text: str, own: list[Span]) -> list[str]:
        return [text[start:end] for start, end in own] or [""]

    before, after = (sentences(text, sentence_spans(text)) for text in (post.before, post.after))
    row = [before[-1], *sentences(post.text, spans), after[0]]
    return [Text(row[at + 1], row[at], row[at + 2]) for at in range(len(spans))]
