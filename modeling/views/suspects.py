"""The labels that are likely to be wrong, corrected or confirmed on the spot."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.context import reference_texts, replied_to
from annotation.messages import Refusal
from annotation.models import Annotation, Role
from modeling.results import classes_of
from modeling.views.errors import label_choices

SUSPECTS_A_PAGE = 20


@require_safe
def run_suspects(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    from modeling.suspects.listing import MOST_COUNTED, suspect_page
    from modeling.suspects.opinions import opinions_of

    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    context: dict[str, Any] = {"project": project, "run": run}
    try:
        opinions = opinions_of(run)
    except Refusal as refusal:
        return render(request, "modeling/suspects.html", context | {"why_not": refusal.message})
    page = suspect_page(project, opinions, SUSPECTS_A_PAGE, request.GET.get("after", ""))
    items = [suspect.item for suspect in page.suspects]
    classes = {each.label_id_today: each for each in classes_of(run)}
    replies, references = replied_to([item.post for item in items]), reference_texts([i.id for i in items])
    votes = defaultdict(list)
    cast = Annotation.objects.filter(item__in=items, current=True, label__isnull=False)
    for vote in cast.select_related("annotator", "label").order_by("id"):
        votes[vote.item_id].append(vote)
    rows = [
        {
            "suspect": suspect,
            "item": item,
            "truth": classes.get(item.label_id or 0),
            "replies": replies[item.post_id],
            "references": references[item.id],
            "votes": votes[item.id],
        }
        for suspect, item in zip(page.suspects, items, strict=True)
    ]
    context |= {"page": page, "rows": rows, "more": page.count == MOST_COUNTED, **label_choices(project)}
    context["a_is_taken"] = any(label.hotkey.lower() == "a" for label in context["labels"])
    return render(request, "modeling/suspects.html", context)


urlpatterns = [path("p/<str:slug>/runs/<int:number>/suspects/", run_suspects, name="run-suspects")]
