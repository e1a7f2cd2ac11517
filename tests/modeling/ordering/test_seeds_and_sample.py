import pytest

from annotation.models import Item, Role
from modeling.ordering.starting import set_order
from modeling.runs.training import train_now
from tests.modeling import corpus
from tests.modeling.ordering.test_reordering import ORDER, queue, rows

POSTS = [
    "今日は晴れ",
    "バカンスに行く",
    "明日は試合",
    "あいつを殴ってやる",
    "バカだな",
    "お前は無能だ",
    "昼はカレー",
]


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


@pytest.fixture
def find(add_posts, client, work):
    add_posts([{"id": f"p{n}", "text": text} for n, text in enumerate(POSTS)])

    def search(**query):
        job = client.post(ORDER + "searches/", query, "application/json").json()["id"]
        assert client.get(f"{ORDER}searches/{job}/").status_code == 202
        work()
        return client.get(f"{ORDER}searches/{job}/").json()

    return search


def test_seed_words_are_previewed_then_put_first_and_outlast_a_new_order(project, find, client, work):
    found = find(words=["バカ", "殴る"])
    assert [row["id"] for row in found] == ["p3", "p4"] and queue(project)[0].text == POSTS[0]
    client.post(ORDER + "first/", {"items": [row["item"] for row in found]}, "application/json")
    set_order(project, "random")
    work()
    assert [item.text for item in queue(project)[:2]] == POSTS[3:5]
    set_order(project, "file")
    work()
    client.delete(ORDER + "first/")
    assert [item.text for item in queue(project)] == POSTS


def test_the_starter_insults_and_an_example_find_posts_and_the_example_is_not_kept(project, find):
    assert {row["id"] for row in find(insults=True)} == {"p4", "p5"}
    assert find(text="ぶん殴るぞ")[0]["id"] == "p3"
    assert find(post="p6")[0]["likeness"] == pytest.approx(1, abs=0.01)
    assert "殴る" not in str(list(project.jobs.values_list("parameters", "result")))


@pytest.mark.parametrize(
    "query", [{}, {"words": ["a"], "text": "b"}, {"post": "nope"}, {"words": ["あ" * 99]}]
)
def test_a_bad_search_is_refused(client, query):
    assert client.post(ORDER + "searches/", query, "application/json").status_code == 422


def test_a_run_reports_on_the_random_sample(project, add_posts, client, work, label_next):
    add_posts([{"text": text, "label": label} for text, label in corpus.posts()])
    add_posts(rows(160, "親切") + rows(40, "馬鹿"))
    train_now(project, "linear")
    set_order(project, "likeliest")
    work()
    done = label_next(100, lambda item: "harmful" if "馬鹿" in Item.objects.get(id=item).text else "harmless")
    drawn = done[4::5]
    assert set(project.picks.filter(unit__in=done, why="random").values_list("unit", flat=True)) == set(drawn)
    members = list(project.picks.filter(drawn_with__in=drawn).values_list("unit", flat=True))
    rude = Item.objects.filter(id__in=members, label__key="harmful").count()
    run = train_now(project, "linear")
    address = f"/api/projects/forum/runs/{run.number}/random-sample/"
    sample = client.get(address).json()
    assert (sample["items"], sample["chosen"], sample["tested"]) == (len(members), 80, 190)
    harmful = sample["classes"][0]
    assert (harmful["support"], harmful["share"]) == (rude, rude / len(members))
    assert harmful["share_interval"][0] <= harmful["share"] < harmful["share_interval"][1]
    assert sample["intervals"]["accuracy"][0] < 1
    assert "chose 80 of the 190" in client.get(f"/p/forum/runs/{run.number}/random-sample/").text
    assert client.get("/api/projects/forum/runs/1/random-sample/").status_code == 422

    work()
    label_next(50)
    work()
    assert client.get(address).json() == sample
