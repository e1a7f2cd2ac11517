"""`miwake score` and the scoring API on a pair project, where each "text" is a question in JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from annotation.messages import Refusal
from annotation.models import Project
from modeling.evaluation.cases import Case
from modeling.verification.judge import Answer, Judge


@dataclass(frozen=True)
class PairScorer:
    judge: Judge

    @property
    def run_number(self) -> int:
        return self.judge.run.number

    def score(self, lines: Sequence[str]) -> list[Answer]:
        return [self.judge.answer(self._case(line)) for line in lines]

    def _case(self, line: str) -> Case:
        try:
            asked = orjson.loads(line)
        except orjson.JSONDecodeError:
            asked = None
        match asked:
            case {"text": str(text), "references": list(texts)} if all(isinstance(t, str) for t in texts):
                return self.judge.case(text, texts)
            case {"text": str(text), "author": str(author)} if "references" not in asked:
                return self.judge.case(text, author=author)
        raise Refusal(
            "This project compares authors. Give each question as one JSON object, with “text” and either "
            "“references” (a list of texts) or “author”."
        )


def scorer(project: Project) -> PairScorer:
    return PairScorer(Judge.serving(project))
