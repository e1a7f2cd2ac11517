import re

import pytest

from annotation.deciding.gold import make_gold
from annotation.models import Annotation, Item, Project, Role
from tests.annotation.overlap import ask_for


@pytest.fixture
def voted(project, add_posts, member, turn):
    """An item that another person calls harmful, and the model harmless."""
    [item] = add_posts(1)
    ask_for(project, 2)
    turn(member(Role.ANNOTATOR), {"item": item, "label": "harmful"})
    Item.objects.update(suggestion=project.labels.get(key="harmless"), harm=0.4, priority=7)
    return item


def test_what_others_and_the_model_think_changes_nothing_that_is_sent(project, add_posts, member, turn):
    [item, known], client = add_posts(2), member(Role.ANNOTATOR)
    ask_for(project, 3)
    Item.objects.filter(id=known).update(label=project.labels.last(), origin="imported", needed=0)
    pages = [f"/p/forum/label/{one}/" for one in (item, known)]
    pages += ["/p/forum/browse/", "/api/projects/forum/items/", "/api/projects/forum/history/"]

    def everything():
        texts = [str(turn(client)["cards"]), *(client.get(page).text for page in pages)]
        return [re.sub(r'\w{64}|"now": "[^"]+"', "", text) for text in texts]

    before = everything()
    turn(member(Role.ANNOTATOR), {"item": item, "label": "harmful", "flagged": True, "note": "ひどい"})
    Item.objects.update(suggestion=project.labels.first(), harm=0.9, priority=7)
    Item.objects.filter(id=known).update(label=project.labels.first())
    Project.objects.update(check_every=0)
    make_gold(project, Item.objects.get(id=known), None, explanation="脅迫です")
    assert everything() == before


@pytest.mark.parametrize(("suggestions", "votes"), [(False, False), (True, False), (False, True)])
def test_a_project_can_show_either_and_the_answer_says_so(project, voted, member, turn, suggestions, votes):
    Project.objects.update(shows_suggestions=suggestions, shows_votes=votes)
    client, ids = member(Role.ANNOTATOR), dict(project.labels.values_list("key", "id"))
    expected = {
        (True, False): {"suggestion": ids["harmless"], "votes": []},
        (False, True): {"suggestion": None, "votes": [ids["harmful"]]},
    }.get((suggestions, votes))
    assert turn(client)["cards"][0]["hint"] == expected
    turn(client, {"item": voted, "label": "harmful"})
    Project.objects.update(shows_suggestions=False, shows_votes=False)
    turn(client, {"item": voted, "label": "harmless"})
    assert Annotation.objects.latest("id").blind == (expected is None)


def test_a_hint_that_was_seen_counts_after_the_project_turns_hints_off(voted, member, turn):
    turn(member(Role.ANNOTATOR), {"item": voted, "label": "harmful", "hinted": True})
    assert not Annotation.objects.latest("id").blind


def test_seconds_add_up_over_an_items_showings_and_nonsense_is_refused(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmful", "seconds": 2.5})
    turn(client, {"item": item, "flagged": True})
    turn(client, {"item": item, "label": "harmless", "seconds": 1})
    for seconds in ("nan", -1, "soon"):
        assert turn(client, {"item": item, "label": "harmful", "seconds": seconds})["refused"]
    assert Annotation.objects.get(current=True).seconds == 3.5
