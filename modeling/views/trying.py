"""Try it: a run's scores and highlights for a text, as it is typed."""

import re
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.access import access_project
from annotation.messages import Refusal
from annotation.models import Role
from annotation.wording import say
from modeling.attribution.limits import FEWEST_CHARACTERS
from modeling.attribution.showing import shown
from modeling.families import family_of
from modeling.models import Run
from modeling.views.verification import QuestionForm

FIELDS = ("text", "before", "after", "references")


@require_http_methods(["GET", "HEAD", "POST"])
def try_it(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    start, kind = _start(run, request.GET.get("from", "")), family_of(project).kind
    context: dict[str, Any] = {"project": project, "run": run, "kind": kind, "start": start, "texts": start}
    if request.method == "POST":
        # A form sends each line break as two characters.
        texts = context["texts"] = {name: request.POST.get(name, "").replace("\r\n", "\n") for name in FIELDS}
        try:
            if texts["text"].strip():
                context |= ANSWERS.get(kind, _classified)(run, texts, start)
        except Refusal as refusal:
            context["problem"] = say(refusal.message)
    template = "review/trial.html" if "HX-Request" in request.headers else "try.html"
    return render(request, f"modeling/{template}", context, status=422 if "problem" in context else 200)


def _start(run: Run, id: str) -> dict[str, str]:
    if not id:
        return {}
    if not re.fullmatch("[0-9]{1,18}", id):
        raise Http404
    from modeling.review.starting_texts import starting_texts
    from modeling.review.subjects import find_subject

    return starting_texts(run, find_subject(run, int(id)))


def _classified(run: Run, texts: dict[str, str], start: dict[str, str]) -> dict[str, Any]:
    from modeling.review.trying import as_text, try_text

    return {"trial": try_text(run, as_text(texts), as_text(start) if start else None)}


def _judged(run: Run, texts: dict[str, str], start: dict[str, str]) -> dict[str, Any]:
    from modeling.verification.judge import Judge
    from modeling.verification.marking import marked

    form, judge = QuestionForm(texts), Judge.of(run)
    if not form.is_valid():
        return {"problem": " ".join(str(error) for errors in form.errors.values() for error in errors)}
    text, references, _ = form.question()
    if not references:
        return {}
    case = judge.case(text, references)
    answer = judge.answer(case)
    return {"answer": answer, "marked": marked(case, answer.evidence)}


def _ranked(run: Run, texts: dict[str, str], start: dict[str, str]) -> dict[str, Any]:
    from modeling.attribution.scoring import Ranker

    ranking = Ranker.of(run).rank(texts["text"])
    candidates = [shown(each, texts["text"]) for each in ranking.candidates]
    return {"ranking": ranking, "candidates": candidates, "fewest": FEWEST_CHARACTERS}


ANSWERS = {"pair": _judged, "author": _ranked}
urlpatterns = [path("p/<str:slug>/runs/<int:number>/try/", try_it, name="run-try")]
