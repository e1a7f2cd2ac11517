import json
from dataclasses import replace

import numpy as np
from django.core.files.base import ContentFile

from annotation.jobs import work_on
from annotation.models import Item, Reference
from modeling.slices.members import members
from modeling.verification.tested import case_results
from tests.modeling.pair_pages.conftest import command


def add_pair(project, reference, questioned, key, **fields):
    label = project.labels.get(key=key)
    item = Item.objects.create(
        project=project, post=questioned, kind="pair", label=label, origin="consensus", needed=0, **fields
    )
    Reference.objects.create(item=item, post=reference, position=0)
    project.visible_through = item.id
    project.save(update_fields=["visible_through"])
    return item


def test_a_fault_on_short_questioned_texts_is_found_among_the_cases(run, researcher):
    results = case_results(run)
    short = results.length <= np.quantile(results.length[results.tested], 0.25, method="lower")
    answers = results.truth ^ short
    planted = replace(results, predicted=answers, score=np.where(answers, 0.999, 0.001))
    run.predictions_file.save("planted.npz", ContentFile(planted.to_bytes()))

    work_on(researcher.get("/api/projects/forum/runs/1/slices/").json()["id"])
    first = researcher.get("/api/projects/forum/runs/1/slices/").json()["slices"][0]
    assert first["kind"] == "length"
    assert members(run, first["key"]).ids.tolist() == np.flatnonzero(short & results.tested).tolist()
    assert f"cases/?slice={first['key']}" in researcher.get("/p/forum/runs/1/slices/").text


def test_a_pair_labelled_against_its_known_authors_is_a_suspect(project, run, researcher):
    first, second, third = project.posts.filter(author=project.posts.first().author)[:3]
    add_pair(project, first, second, "same", same_author=True)
    wrong = add_pair(project, first, third, "different", same_author=True)
    (line,) = map(json.loads, command("suspects").splitlines())
    assert (line["item"], line["label"], line["suggested"]) == (wrong.id, "different", "same")
    page = researcher.get("/p/forum/runs/1/suspects/")
    assert [row["item"] for row in page.context["rows"]] == [wrong]
    assert "Known from the authors" in page.text


def test_a_pair_without_known_authors_is_doubted_by_a_model_of_the_other_pairs(project):
    by_author = {}
    for post in project.posts.order_by("id"):
        by_author.setdefault(post.author, []).append(post)
    authors = list(by_author.values())
    project.posts.update(author="")
    for own, other in zip(authors, authors[1:] + authors[:1], strict=True):
        same = add_pair(project, own[0], own[1], "same")
        add_pair(project, own[2], own[3], "same")
        add_pair(project, own[4], other[5], "different")
    Item.objects.filter(id=same.id).update(label=project.labels.get(key="different"))
    likeliest = map(json.loads, command("suspects").splitlines()[:9])
    assert (same.id, "same") in [(each["item"], each["suggested"]) for each in likeliest]
