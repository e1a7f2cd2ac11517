"""Choosing a run's threshold by goal, and keeping that goal."""

from collections.abc import Mapping
from dataclasses import asdict
from math import nan
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotation.access import access_project
from annotation.messages import Refusal
from annotation.models import Role
from modeling.dashboard.goals import kept_goal, outlook, require_threshold_task, standing
from modeling.dashboard.keeping import drop_goal, keep_goal
from modeling.dashboard.thresholds import saved_by_hand, write_thresholds
from modeling.evaluation.goals import Goal
from modeling.models import KeptGoal, Run
from modeling.runs.activation import active_run
from modeling.runs.merging import Merged
from modeling.runs.results import require_figures

# The form has a field for each kind's target, named after the kind. Its share is in percent.
BLANK = {"label": "", "kind": "f", "f": "1", "precision": "0.9", "recall": "0.9", "budget": "50", "share": ""}


@require_safe
def goal_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    context: dict[str, Any] = {"project": project, "run": run}
    try:
        require_threshold_task(project)
        require_figures(run)
    except Refusal as refusal:
        return render(request, "modeling/goal/none.html", context | {"reason": refusal.message})
    merged, kept, active = Merged.of(run), kept_goal(project), active_run(project)
    asked = {name: request.GET[name] for name in BLANK if name in request.GET}
    fields = BLANK | (asked or _kept_fields(kept, merged))
    fields["label"] = fields["label"] or merged.label().key
    context |= {"labels": merged.labels, "fields": fields, "kept": kept, "active": active}
    context |= {"standing": kept and active and standing(active), "by_hand": active and saved_by_hand(active)}
    try:
        context |= _outlook(run, fields, kept)
    except Refusal as refusal:
        return render(request, "modeling/goal/page.html", context | {"refusal": refusal.message}, status=422)
    return render(request, "modeling/goal/page.html", context)


@require_POST
def keep(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run, fields = get_object_or_404(project.runs, number=number), BLANK | request.POST.dict()
    keep_goal(project, Merged.of(run).label(fields["label"]), _goal(fields), "replace" in request.POST)
    return redirect("run-goal", slug, number)


@require_POST
def drop(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    get_object_or_404(project.runs, number=number)
    drop_goal(project)
    messages.success(request, _("The goal is dropped, and so are the thresholds that it had set."))
    return redirect("run-goal", slug, number)


def _outlook(run: Run, fields: Mapping[str, str], kept: KeptGoal | None) -> dict[str, Any]:
    found = outlook(run, fields["label"], _goal(fields))
    choice = found.choice
    return {
        "outlook": found,
        "choice": choice,
        "percent": f"{100 * choice.share:.3g}",
        "is_kept": kept and (kept.label_today, kept.goal) == (found.label, found.goal),
        "thresholds": write_thresholds(found.thresholds),
        "run_key": run.labels[Merged.of(run).class_of(found.label)]["key"],
        "charts": {"colour": found.label.colour, "bins": asdict(found.calibration)["bins"], **asdict(choice)},
    }


def _goal(fields: Mapping[str, str]) -> Goal:
    share = _number(fields["share"]) / 100 if fields["share"].strip() else None
    return Goal(fields["kind"], _number(fields.get(fields["kind"], "")), share and round(share, 12))


def _number(text: str) -> float:
    """What is no number is out of every range, and the goal says which range it wants."""
    try:
        return float(text)
    except ValueError:
        return nan


def _kept_fields(kept: KeptGoal | None, merged: Merged) -> dict[str, str]:
    if not kept or kept.label_today not in merged.labels:
        return {}
    return {
        "label": kept.label_today.key,
        "kind": kept.kind,
        kept.kind: f"{kept.target:.15g}",
        "share": kept.goal.percent,
    }


GOAL = "p/<str:slug>/runs/<int:number>/goal/"
urlpatterns = [
    path(GOAL, goal_page, name="run-goal"),
    path(GOAL + "keep/", keep, name="keep-goal"),
    path(GOAL + "drop/", drop, name="drop-goal"),
]
