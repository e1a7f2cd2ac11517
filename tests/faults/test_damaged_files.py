import re
from contextlib import suppress

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import FileField
from django.urls import URLResolver, get_resolver

from annotation.jobs import work_on
from annotation.models import Item, Role
from modeling.runs.training import train_now
from tests.modeling.corpus import add_posts, posts

DAMAGE = {
    "deleted": None,
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: (
        content[:60] + bytes(len(content) // 2) + content[60 + len(content) // 2 :]
    ),
}


def addresses(values, patterns=None, prefix="/"):
    """Every address of a project that `values` can fill in."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from addresses(values, each.url_patterns, route)
        elif "slug>" in route:
            with suppress(KeyError):
                yield re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values[name[1]]), route)


def damage_every_file(change):
    """Under a new name, which no cache has seen."""
    for model in apps.get_app_config("modeling").get_models():
        for field in (field.name for field in model._meta.fields if isinstance(field, FileField)):
            for key, name in model._base_manager.exclude(**{field: ""}).values_list("pk", field):
                if change:
                    with default_storage.open(name) as file:
                        default_storage.save(f"{name}.bad", ContentFile(change(file.read())))
                model._base_manager.filter(pk=key).update(**{field: f"{name}.bad"})


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_file_is_named_on_every_page_and_retraining_mends_it(project, member, damage):
    client = member(Role.OWNER)
    client.raise_request_exception = False
    add_posts(project, posts())
    train_now(project, "naive-bayes")
    for job in project.jobs.filter(state="queued"):
        work_on(job.id)
    damage_every_file(DAMAGE[damage])

    item = Item.objects.of(project).first().id
    values = {"slug": "forum", "number": 1, "item_id": item}
    answers = {path: client.get(path, follow=True) for path in addresses(values)}
    assert len(answers) > 50
    assert [path for path, answer in answers.items() if answer.status_code >= 500] == []
    assert answers["/p/forum/label/"].status_code == 200
    assert "missing or damaged" in answers["/p/forum/runs/1/items/"].text
    assert 'id="retrain-button"' in answers["/p/forum/dashboard/"].text

    def score():
        return client.post("/api/projects/forum/score/", {"text": "無能だよね"}, "application/json")

    assert (score().status_code, "missing or damaged" in score().json()["detail"]) == (422, True)
    train_now(project, "naive-bayes")
    assert client.post("/api/projects/forum/runs/2/activate/").status_code == 200
    assert score().status_code == 200
