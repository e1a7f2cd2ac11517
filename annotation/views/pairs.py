from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from annotation.access import access_project
from annotation.formats import limits
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Item, Role
from annotation.pairs import MAX_PAIRS, MAX_REFERENCES, Draw, draw_pairs, pool


class DrawForm(forms.Form):
    count = forms.IntegerField(
        label=_("Number of pairs"), initial=Draw.count, min_value=1, max_value=MAX_PAIRS
    )
    same_percent = forms.IntegerField(
        label=_("Pairs by the same author (%)"),
        initial=round(100 * Draw.same_share),
        min_value=0,
        max_value=100,
    )
    references = forms.IntegerField(
        label=_("Reference posts in a pair"), initial=Draw.references, min_value=1, max_value=MAX_REFERENCES
    )
    min_length = forms.IntegerField(
        label=_("Shortest post (characters)"),
        initial=Draw.min_length,
        min_value=1,
        max_value=limits.CELL_CHARACTERS,
    )
    seed = forms.IntegerField(
        label=_("Random seed"),
        help_text=_("The same posts, choices and seed give the same pairs."),
        initial=Draw.seed,
    )

    def draw(self) -> Draw:
        given = dict(self.cleaned_data)
        return Draw(same_share=given.pop("same_percent") / 100, **given)


@require_http_methods(["GET", "POST"])
def draw_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if project.item_kind != Item.Kind.PAIR:
        raise Http404
    form = DrawForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            count = len(draw_pairs(project, form.draw()))
            messages.success(request, gettext("Pairs added to the queue: %(count)s") % {"count": count})
            return redirect("draw-pairs", slug)
    counts = pool(project).aggregate(posts=Count("id"), authors=Count("author", distinct=True))
    return render_form(request, "annotation/draw_pairs.html", form, project=project, **counts)


urlpatterns = [path("p/<str:slug>/draw-pairs/", draw_page, name="draw-pairs")]
