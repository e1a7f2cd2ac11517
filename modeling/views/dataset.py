from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from annotation.access import access_project
from annotation.locked_rows import current_lock
from annotation.messages import Refusal
from annotation.models import Role
from annotation.views.exporting import download
from annotation.wording import say
from modeling.dataset.archive import MAX_SEED, export_dataset


class DatasetForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language of the data sheet"), choices=[("en", "English"), ("ja", "日本語")], required=False
    )
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=MAX_SEED, required=False)
    real_names = forms.BooleanField(label=_("Use real names instead of pseudonyms"), required=False)


@require_GET
def dataset_page(request: HttpRequest, slug: str) -> HttpResponse | StreamingHttpResponse:
    """The form, and with `download` the file."""
    project, problem = access_project(request.user, slug, Role.RESEARCHER), ""
    sent = request.GET if "download" in request.GET else None
    form = DatasetForm(sent, initial={"language": get_language(), "seed": 0})
    if form.is_valid():
        asked = form.cleaned_data
        try:
            return download(
                export_dataset(project, not asked["real_names"], asked["seed"] or 0, asked["language"])
            )
        except Refusal as refusal:
            problem = say(refusal.message)
    context = {"project": project, "form": form, "problem": problem, "lock": current_lock(project)}
    return render(request, "modeling/dataset.html", context, status=422 if form.is_bound else 200)


urlpatterns = [path("p/<str:slug>/export/dataset/", dataset_page, name="dataset")]
