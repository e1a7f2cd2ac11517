"""Checking a draft, sentence by sentence, for what may read as sarcasm or slander. Nothing is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

from annotation.formats.sentences import sentence_spans
from annotation.messages import Refusal
from annotation.models import Project
from modeling.runs.activation import active_run
from modeling.sarcasm.draft_advice import ADVICE, Advice
from modeling.sarcasm.draft_limits import require_checkable
from modeling.sarcasm.lexicons import project_entries
from modeling.sarcasm.patterns import project_patterns
from modeling.text.insults import Insults
from modeling.text.polarity import Lexicon, starter_entries
from modeling.text.sarcasm.matching import Hit, Matcher
from modeling.text.sarcasm.patterns import Passage, Pattern, built_in_patterns

if TYPE_CHECKING:
    from modeling.methods.verdicts import Verdict
    from modeling.serving.scoring import Scorer

# The patterns' F on unseen posts, in table 6 of the paper. A model that did worse may not overrule them.
PATTERNS_F1 = 0.15


@dataclass(frozen=True)
class Cue:
    """A reason to mark a sentence. A negative expression may stand in a neighbouring one."""

    type: Literal["pattern", "negative", "insult", "model"]
    text: str
    start: int
    end: int
    """With `start`, the place of `text` in the draft, in code points."""
    pattern: str | None = None
    weight: float | None = None


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    label: str
    kind: str | None
    reasons: list[Cue]

    @property
    def advice(self) -> Advice | None:
        return ADVICE.get(self.kind or self.label)


@dataclass(frozen=True)
class Checker:
    matcher: Matcher
    insults: Insults
    scorer: "Scorer | None" = None
    model_overrules_patterns: bool = False

    @classmethod
    def of(cls, project: Project | None, with_model: bool = True) -> Self:
        if project is None:
            return cls(*_rules(built_in_patterns(), starter_entries()))
        if project.task != "sarcasm-slander":
            raise Refusal("Only a project of the task “Sarcasm and slander” can check drafts.")
        rules = _rules(project_patterns(project), project_entries(project))
        run = active_run(project) if with_model else None
        # A run of the patterns holds nothing but an older copy of them.
        if run is None or run.method == "sarcasm-patterns":
            return cls(*rules)
        from modeling.serving.scoring import Scorer

        sarcasm = run.figures["classes"].get("sarcasm") if run.figures else None
        return cls(*rules, Scorer.of(project), sarcasm is not None and sarcasm["f1"] > PATTERNS_F1)

    @property
    def run_number(self) -> int | None:
        return self.scorer.run_number if self.scorer else None

    def check(self, draft: str) -> list[Sentence]:
        require_checkable(draft)
        spans = sentence_spans(draft)
        texts = ["", *(draft[start:end] for start, end in spans), ""]
        starts = [0, *(start for start, _ in spans), 0]
        passages = [Passage(texts[i + 1], texts[i], texts[i + 2]) for i in range(len(spans))]
        found = zip(passages, self.matcher.match(passages), self._verdicts(passages), strict=True)
        return [
            self._judge(passage.text, starts[i : i + 3], hits, verdict)
            for i, (passage, hits, verdict) in enumerate(found)
        ]

    def _verdicts(self, passages: Sequence[Passage]) -> Sequence["Verdict | None"]:
        if self.scorer is None or not passages:
            return [None] * len(passages)
        from modeling.text.analysis import Text

        return self.scorer.score([Text(each.text, each.before, each.after) for each in passages])

    def _judge(self, text: str, starts: list[int], hits: list[Hit], verdict: "Verdict | None") -> Sentence:
        """`starts` are those of the previous sentence, this one and the next."""
        start, said = starts[1], verdict.label if verdict else "none"
        insults = [
            Cue("insult", text[insult.start : insult.end], start + insult.start, start + insult.end)
            for insult in self.insults.find(text)
        ]
        if said == "sarcasm" or (hits and not self.model_overrules_patterns):
            label, kind = "sarcasm", hits[0].pattern.kind if hits else "other"
            reasons = [*(_hit_cues(hits[0], text, starts) if hits else ()), *insults]
        elif said == "slander" or insults:
            label, kind, reasons = "slander", None, insults
        else:
            return Sentence(text, start, start + len(text), "none", None, [])
        if verdict and said == label:
            given = {(cue.start, cue.end) for cue in reasons if cue.type == "pattern"}
            reasons += [
                Cue("model", why.text, start + why.start, start + why.end, weight=why.weight)
                for why in verdict.reasons
                if (start + why.start, start + why.end) not in given
            ]
        return Sentence(text, start, start + len(text), label, kind, reasons)


def _rules(patterns: Sequence[Pattern], entries: Mapping[str, int]) -> tuple[Matcher, Insults]:
    return Matcher(patterns, Lexicon(entries)), Insults(entries)


def _hit_cues(hit: Hit, text: str, starts: list[int]) -> Iterator[Cue]:
    offsets = dict(zip(("before", "target", "after"), starts, strict=True))
    start = offsets["target"]
    yield Cue("pattern", text[hit.start : hit.end], start + hit.start, start + hit.end, hit.pattern.wording)
    for negative in hit.negatives:
        offset = offsets[negative.sentence]
        yield Cue("negative", negative.text, offset + negative.start, offset + negative.end)
