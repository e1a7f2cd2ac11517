from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation.access import access_project
from annotation.models import Item, Role


def habits(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    """A fragment for the labelling screen. It reads the texts alone, so it cannot give the answer away."""
    from modeling.text.habits import compare_habits

    project = access_project(request.user, slug, Role.ANNOTATOR)
    item = get_object_or_404(Item.objects.of(project), id=item_id, kind=Item.Kind.PAIR)
    references = list(item.references.values_list("post__text", flat=True))
    return render(request, "modeling/habits.html", {"habits": compare_habits(references, item.text)})


urlpatterns = [path("p/<str:slug>/items/<int:item_id>/habits/", habits, name="pair-habits")]
