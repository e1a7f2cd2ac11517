import pytest

from annotation.labels import LabelDetails, add_label, edit_label, merge_label, set_retired
from annotation.messages import Refusal
from annotation.models import Item, Role
from tests.annotation.overlap import ask_for


def finals():
    return list(Item.objects.order_by("id").values_list("label__key", flat=True))


def test_a_renamed_label_keeps_its_items_and_still_imports_by_its_old_name(project, add_posts):
    add_posts([{"text": "一", "label": "harmful"}])
    edit_label(project.labels.get(key="harmful"), LabelDetails("abuse", "中傷", "Abuse"))
    add_posts([{"text": "二", "label": "有害"}])
    assert finals() == ["abuse", "abuse"]


def test_names_that_only_repeated_the_key_follow_it(project):
    label = add_label(project, LabelDetails("spma"))
    edit_label(label, LabelDetails("spam", "宣伝", "spma"))
    assert (label.name_ja, label.name_en) == ("宣伝", "spam")


def test_merging_moves_items_and_settles_ties(project, add_posts, member, turn):
    _, tied = add_posts([{"text": "一", "label": "unknown"}, {"text": "二"}])
    ask_for(project, 2)
    for vote in ("unknown", "harmless"):
        turn(member(Role.ANNOTATOR), {"item": tied, "label": vote})
    assert finals() == ["unknown", None]
    merge_label(project.labels.get(key="unknown"), project.labels.get(key="harmless"))
    assert finals() == ["harmless", "harmless"]


def test_an_answer_sent_after_its_label_was_merged_or_retired_is_kept(project, add_posts, member, turn):
    first, second = add_posts(2)
    harmful, harmless, unknown = project.labels.all()
    merge_label(unknown, harmless)
    set_retired(harmful, True)
    turn(
        member(Role.ANNOTATOR),
        {"item": first, "label_id": unknown.id},
        {"item": second, "label_id": harmful.id},
    )
    assert finals() == ["harmless", "harmful"]


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        (LabelDetails("ＨＡＲＭＦＵＬ"), "already has that name"),
        (LabelDetails("spam", hotkey="１"), "already has that hotkey"),
        (LabelDetails("spam", hotkey="s"), "A hotkey is"),
        (LabelDetails(" "), "1 to 100 characters"),
    ],
)
def test_a_clashing_label_is_refused(project, details, cause):
    with pytest.raises(Refusal, match=cause):
        add_label(project, details)


def test_a_researcher_edits_retires_and_merges_on_the_page(project, member):
    client, label = member(Role.RESEARCHER), project.labels.get(key="unknown")
    page = f"/p/forum/settings/labels/{label.id}/"
    assert client.post(page, {"key": "harmful", "colour": "#000000"}).status_code == 422
    client.post(page, {"key": "unsure", "colour": "#000000", "hotkey": "X"})
    client.post(page + "retire/")
    label.refresh_from_db()
    assert (label.key, label.colour, label.retired) == ("unsure", "#000000", True)
    client.post(page + "merge/", {"into": "harmless"})
    assert [label["key"] for label in client.get("/api/projects/forum/labels/").json()] == [
        "harmful",
        "harmless",
    ]


def test_the_api_adds_renames_and_merges(project, member):
    client, labels = member(Role.RESEARCHER), "/api/projects/forum/labels/"
    added = client.post(labels, {"key": "spam"}, "application/json").json()
    assert added["hotkey"] == "4"
    one = f"{labels}{added['id']}/"
    assert client.patch(one, {"name_ja": "宣伝"}, "application/json").json() == added | {"name_ja": "宣伝"}
    harmful = project.labels.get(key="harmful")
    assert client.patch(one, {"merge_into": harmful.id}, "application/json").json()["key"] == "harmful"


def test_many_labels_are_paged_and_can_be_found(project, member):
    for number in range(60):
        add_label(project, LabelDetails(f"writer{number}"))
    client, url = member(Role.RESEARCHER), "/p/forum/settings/labels/"
    assert len(client.get(url).context["page"]) == 50
    assert [label.key for label in client.get(url, {"q": "ER59"}).context["page"]] == ["writer59"]
    assert "Nothing matches." in client.get(url, {"q": "nobody\0", "page": "x"}).text
    assert "newcomer" in client.post(url, {"key": "newcomer"}, follow=True).text
