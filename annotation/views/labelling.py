from dataclasses import asdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import timezone

from annotation.access import access_project, signed_in
from annotation.api.exposure import ExposureSerializer
from annotation.labelling import exposure
from annotation.labelling.answers import MAX_NOTE_LENGTH
from annotation.labelling.cards import cards
from annotation.labelling.checks import may_recut
from annotation.labelling.leases import Hand
from annotation.models import Item, Role
from annotation.people.members import annotator_of
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS


def label(request: HttpRequest, slug: str, item_id: int | None = None) -> HttpResponse:
    """With `item_id`, that item comes first: the way to change an earlier answer."""
    project = access_project(request.user, slug, Role.ANNOTATOR)
    annotator = annotator_of(project, signed_in(request.user))
    if item_id is not None and not Item.objects.of(project).filter(id=item_id).exists():
        raise Http404
    setup = {
        "annotator": annotator.id,
        # Ids start again in a new data folder, which may be served at the same address.
        "outbox": f"miwake:{project.created.timestamp()}:{annotator.id}:",
        "address": reverse("label", args=[slug]),
        "queueUrl": reverse("api-queue", args=[slug]),
        "historyUrl": reverse("api-history", args=[slug]),
        "guidelinesUrl": reverse("read-guidelines", args=[slug]),
        "itemsUrl": reverse("api-items", args=[slug]),
        "exposureUrl": reverse("api-exposure"),
        "exposure": ExposureSerializer(exposure.exposure_of(annotator.user_id)).data,
        "labelWithKinds": TASKS[project.task].label_with_kinds,
        "guidelineRead": annotator.guideline_read,
        "now": timezone.now(),
        "first": [asdict(card) for card in cards(project, annotator, [item_id] if item_id else [])],
    }
    context = {
        "project": project,
        "annotator": annotator,
        "setup": setup,
        "kinds": KINDS.values(),
        "has_labels": project.labels.active().exists(),
        "may_recut": project.item_kind == Item.Kind.SENTENCE and may_recut(Hand(project, annotator, "")),
        "max_note_length": MAX_NOTE_LENGTH,
        "limits": {"cap": exposure.MAX_CAP, "minutes": exposure.MAX_BREAK_MINUTES},
    }
    return render(request, "annotation/label.html", context)


urlpatterns = [
    path("p/<str:slug>/label/", label, name="label"),
    path("p/<str:slug>/label/<int:item_id>/", label, name="label-item"),
]
