"""The labels that are likely to be wrong, corrected or confirmed on the spot."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.labelling.context import reference_texts, replied_to
from annotation.messages import Refusal
from annotation.models import Annotation, Role
from modeling.models import Run
from modeling.runs.results import RunClass, classes_of
from modeling.views.errors import label_choices

if TYPE_CHECKING:
    from modeling.review.highlights import Highlighted
    from modeling.suspects.listing import Suspect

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
    run_classes = classes_of(run)
    classes = {each.label_id_today: each for each in run_classes}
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
            "marked": _marked(run, run_classes, suspect),
        }
        for suspect, item in zip(page.suspects, items, strict=True)
    ]
    context |= {"page": page, "rows": rows, "more": page.count == MOST_COUNTED, **label_choices(project)}
    context["a_is_taken"] = any(label.hotkey.lower() == "a" for label in context["labels"])
    context["no_pairs"] = project.item_kind == "pair" and not len(opinions.ids)
    return render(request, "modeling/suspects.html", context)


def _marked(run: Run, classes: list[RunClass], suspect: "Suspect") -> "Highlighted":
    from modeling.review.highlights import stored_highlights

    suggested = next((each.index for each in classes if each.label_id_today == suspect.suggested.id), 0)
    return stored_highlights(run, suspect.item.id, suspect.item.text, classes, suggested)


urlpatterns = [path("p/<str:slug>/runs/<int:number>/suspects/", run_suspects, name="run-suspects")]
