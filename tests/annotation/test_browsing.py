import pytest

from annotation.models import Role, Ruling


@pytest.fixture
def people(add_posts, member, turn):
    items = add_posts(
        [
            {"id": "a", "text": "ﾔｷｭｳとＷＢＣ", "label": "harmless"},
            {"id": "b", "text": "100% <b>野球</b>"},
            {"id": "c", "text": "野球の話"},
            {"id": "d", "text": "サッカー"},
        ]
    )
    one, other = member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    turn(one, {"item": items[1], "label": "harmful"}, {"item": items[3], "skipped": True})
    turn(other, {"item": items[2], "label": "harmful", "flagged": True, "note": "ひみつのメモ"})
    return one, member(Role.REVIEWER)


def found(client, **filters):
    return "".join(row["id"] for row in client.get("/api/projects/forum/items/", filters).json()["results"])


@pytest.mark.parametrize(
    ("filters", "for_annotator", "for_reviewer"),
    [
        ({"q": "野球"}, "bc", "bc"),
        ({"q": "wbc　ヤキュウ"}, "a", "a"),
        ({"q": "%"}, "b", "b"),
        ({"q": "d"}, "d", "d"),
        ({"label": "harmful"}, "b", "bc"),
        ({"label": "harmless"}, "", "a"),
        ({"annotator": "annotator2"}, "", "c"),
        ({"state": "labelled"}, "b", "abc"),
        ({"state": "unlabelled"}, "acd", "d"),
        ({"state": "flagged"}, "", "c"),
        ({"state": "skipped"}, "d", "d"),
        ({"offset": 1, "limit": 2}, "bc", "bc"),
    ],
)
def test_filters_reveal_only_what_the_role_may_see(people, filters, for_annotator, for_reviewer):
    assert [found(client, **filters) for client in people] == [for_annotator, for_reviewer]


def test_an_annotator_sees_only_their_own_labels(people):
    annotator, reviewer = people
    rows = annotator.get("/api/projects/forum/items/").json()["results"]
    assert {row["label"] for row in rows} == {None}
    assert {answer["annotator"] for row in rows for answer in row["annotations"]} == {"annotator1"}
    assert "ひみつのメモ" not in annotator.get("/p/forum/browse/").text
    assert "ひみつのメモ" in reviewer.get("/p/forum/browse/").text


def test_matches_are_highlighted_and_markup_stays_text(people):
    assert "&lt;b&gt;<mark>野球</mark>&lt;/b&gt;" in people[0].get("/p/forum/browse/", {"q": "野球"}).text


def test_a_reviewer_sets_a_final_label_and_it_can_be_traced(project, people):
    reviewer = people[1]
    item = reviewer.get("/api/projects/forum/items/").json()["results"][0]["item"]
    reviewer.post(f"/p/forum/items/{item}/label/", {"choice": project.labels.get(key="harmful").id})
    assert found(reviewer, label="harmful") == "abc"
    assert Ruling.objects.values_list("previous__key", "by").get() == ("harmless", reviewer.user.id)


def test_clearing_a_ruling_gives_the_item_back_to_its_votes_or_to_the_queue(project, people):
    reviewer = people[1]
    for row in reviewer.get("/api/projects/forum/items/").json()["results"]:
        address = f"/api/projects/forum/items/{row['item']}/label/"
        reviewer.put(address, {"label": "unknown"}, "application/json")
        assert reviewer.delete(address).json()["label"] == ("harmful" if row["id"] in "bc" else None)
    project.refresh_from_db()
    assert project.waiting_count == 2
