from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.access import access_project
from annotation.labelling.hints import sees_the_model
from annotation.messages import Refusal
from annotation.models import Project, Role
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS
from annotation.wording import say
from modeling.sarcasm.draft_limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from modeling.sarcasm.drafts import Sentence


@dataclass(frozen=True)
class Finding:
    number: int
    sentence: "Sentence"
    colour: str

    @property
    def kind_name(self) -> str:
        return KINDS[self.sentence.kind].name if self.sentence.kind else ""

    @property
    def words(self) -> dict[str, list[str]]:
        """By type of reason, what to show of each, once."""
        words: dict[str, dict[str, None]] = {}
        for cue in self.sentence.reasons:
            words.setdefault(cue.type, {})[cue.pattern or cue.text] = None
        return {key: list(texts) for key, texts in words.items()}


@require_http_methods(["GET", "HEAD", "POST"])
def check_draft(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    project = None if slug is None else access_project(request.user, slug, Role.ANNOTATOR)
    from modeling.sarcasm.drafts import Checker

    blind = project is not None and not sees_the_model(project)
    checker = Checker.of(project, with_model=not blind)
    # A form sends each line break as two characters, and the writer counts one.
    draft = request.POST.get("text", "").replace("\r\n", "\n")
    context: dict[str, Any] = {
        "frame": "annotation/project.html" if project else "base.html",
        "project": project,
        "run_number": checker.run_number,
        "blind": blind,
        "limit": MAX_CHARACTERS,
        "draft": draft,
    }
    try:
        sentences = checker.check(draft)
    except Refusal as refusal:
        context["problem"] = say(refusal.message)
        return render(request, "modeling/check_draft.html", context, status=422)
    colours = _colours(project)
    flagged = [sentence for sentence in sentences if sentence.label != "none"]
    findings = [Finding(n, sentence, colours[sentence.label]) for n, sentence in enumerate(flagged, 1)]
    context |= {"checked": bool(sentences), "findings": findings, "parts": _parts(draft, findings)}
    return render(request, "modeling/check_draft.html", context)


def _colours(project: Project | None) -> dict[str, str]:
    colours = {label.key: label.colour for label in TASKS["sarcasm-slander"].labels}
    return colours | dict(project.labels.values_list("key", "colour") if project else ())


def _parts(
    draft: str, findings: Sequence[Finding]
) -> Iterator[tuple[Finding | None, list[tuple[bool, str]]]]:
    """The whole draft, cut at the findings and then at their reasons.

    It is cut here because a browser counts an emoji as two characters.
    """
    cues = [cue for finding in findings for cue in finding.sentence.reasons]
    stressed = {at for cue in cues for at in range(cue.start, cue.end)}

    def runs(start: int, end: int) -> list[tuple[bool, str]]:
        groups = groupby(range(start, end), stressed.__contains__)
        return [(is_cue, "".join(draft[at] for at in places)) for is_cue, places in groups]

    done = 0
    for finding in findings:
        yield None, runs(done, finding.sentence.start)
        yield finding, runs(finding.sentence.start, finding.sentence.end)
        done = finding.sentence.end
    yield None, runs(done, len(draft))


urlpatterns = [
    path("check/", check_draft, name="check-draft"),
    path("p/<str:slug>/check/", check_draft, name="project-check-draft"),
]
