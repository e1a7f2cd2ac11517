from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import access_project
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Role
from annotation.sarcasm_kinds import KINDS
from modeling.sarcasm.patterns import (
    MAX_NAME,
    MAX_SENTENCE,
    add_pattern,
    delete_pattern,
    listed_patterns,
    set_enabled,
    try_patterns,
)
from modeling.text.sarcasm.forms import MAX_FORM
from modeling.text.sarcasm.matching import Hit
from modeling.text.sarcasm.patterns import Passage, Pattern
from modeling.text.sarcasm.spellings import CLASSES

CONDITIONS = {
    "before": _("In the previous sentence"),
    "target": _("In this sentence, depending on the form"),
    "after": _("In the next sentence"),
    "": _("Not needed"),
}


def _japanese(label: Any, max_length: int = MAX_SENTENCE, required: bool = False) -> forms.CharField:
    widget = forms.TextInput({"lang": "ja", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=max_length, required=required, widget=widget)


class PassageForm(forms.Form):
    before = _japanese(_("Previous sentence"))
    text = _japanese(_("Sentence to try"), required=True)
    after = _japanese(_("Next sentence"))


class ShapeForm(forms.Form):
    # “Try” sends these fields along, and htmx would send nothing while a required one is empty.
    use_required_attribute = False

    form = _japanese(_("Sentence form"), MAX_FORM, required=True)
    negative = forms.ChoiceField(label=_("Negative expression"), choices=CONDITIONS.items(), required=False)
    kind = forms.ChoiceField(
        label=_("Kind"), choices=lambda: [(key, kind.name) for key, kind in KINDS.items()]
    )

    def pattern(self) -> Pattern:
        data = self.cleaned_data
        example = Passage(data["example"]) if data.get("example") else None
        return Pattern(
            data.get("name", ""), data["kind"], data["form"], data["negative"] or None, example=example
        )


class PatternForm(ShapeForm):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME)
    example = _japanese(_("Example (optional)"))


def patterns(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = PatternForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            add_pattern(project, form.pattern())
            messages.success(request, _("The pattern has been added. It applies from the next run."))
            return redirect("patterns", slug)
    rows = [(listed, CONDITIONS[listed.pattern.negative or ""]) for listed in listed_patterns(project)]
    rows.sort(key=lambda row: (not row[0].own, len(row[0].pattern.name), row[0].pattern.name))
    groups = [(kind, [row for row in rows if row[0].pattern.kind == key]) for key, kind in KINDS.items()]
    context = {"project": project, "groups": groups, "passage": PassageForm(), "classes": CLASSES}
    return render_form(request, "modeling/patterns.html", form, **context)


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    name = request.POST.get("name", "")
    if "delete" in request.POST:
        delete_pattern(project, name)
        messages.success(request, _("The pattern has been deleted."))
        return redirect("patterns", slug)
    set_enabled(project, name, "enabled" in request.POST)
    return HttpResponse(status=204)


@require_POST
def try_sentence(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = PassageForm(request.POST)
    shape = ShapeForm(request.POST) if request.POST.get("form", "").strip() else None
    hits = []
    if shape and not shape.is_valid():
        return render_form(request, "modeling/pattern_hits.html", shape)
    if form.is_valid():
        passage = Passage(**form.cleaned_data)
        with refusals_on(form):
            found = try_patterns(project, passage, shape.pattern() if shape else None)
            hits = [_shown(hit, passage.text) for hit in found]
    return render_form(request, "modeling/pattern_hits.html", form, hits=hits, unsaved=bool(shape))


def _shown(hit: Hit, text: str) -> dict[str, Any]:
    pieces = text[: hit.start], text[hit.start : hit.end], text[hit.end :]
    return {"hit": hit, "kind": KINDS[hit.pattern.kind], "pieces": pieces}


urlpatterns = [
    path("p/<str:slug>/settings/patterns/", patterns, name="patterns"),
    path("p/<str:slug>/settings/patterns/change/", change, name="change-pattern"),
    path("p/<str:slug>/settings/patterns/try/", try_sentence, name="try-patterns"),
]
