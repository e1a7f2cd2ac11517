"""The parts of one error that load or change by themselves: its similar items, causes and flag."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.access import access_project, signed_in
from annotation.messages import Refusal
from annotation.models import Job, Role
from annotation.wording import say
from modeling.review.referring import refer
from modeling.runs.results import require_figures


@require_POST
def review(request: HttpRequest, slug: str, number: int, id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run, user, given = get_object_or_404(project.runs, number=number), signed_in(request.user), request.POST
    require_figures(run)

    from modeling.review.causes import count_causes, tag, untag
    from modeling.review.standing import standings
    from modeling.review.subjects import find_subject

    subject = find_subject(run, id)
    context: dict[str, Any] = {"project": project, "run": run}
    try:
        if "cause" in given:
            tag(project, subject, given.get("cause", ""), user)
        elif "untag" in given:
            untag(project, subject, given.get("untag", ""))
        elif "note" in given or "recall" in given:
            refer(project, subject.item, user, given.get("note", ""), flagged="recall" not in given)
    except Refusal as refusal:
        context["problem"] = say(refusal.message)
    context |= {"standing": standings(project, [subject])[0], "causes": count_causes(run)}
    return render(
        request, "modeling/review/reviewed.html", context, status=422 if "problem" in context else 200
    )


@require_safe
def similar(request: HttpRequest, slug: str, number: int, id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)

    from modeling.review.similar import similar_to
    from modeling.review.subjects import find_subject

    found = similar_to(run, find_subject(run, id))
    context = {"project": project, "run": run, "job" if isinstance(found, Job) else "similar": found}
    return render(request, "modeling/review/similar.html", context)


ERROR = "p/<str:slug>/runs/<int:number>/errors/<int:id>/"
urlpatterns = [
    path(ERROR, review, name="review-error"),
    path(ERROR + "similar/", similar, name="similar-items"),
]
