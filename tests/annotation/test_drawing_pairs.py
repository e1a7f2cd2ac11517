import pytest

from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.pairs import Draw, draw_pairs
from annotation.projects import create_project


@pytest.fixture
def project(db):
    return create_project("pairs", "author-pair")


@pytest.fixture
def pool(add_posts):
    texts = [(author, f"{author}の投稿{n}") for author in "あいうえ" for n in range(6)]
    copies = [(author, text) for author in "あいうえ" for text in ("コピペですw", "コピペ ですＷ", "草")]
    add_posts([{"author": author, "text": text} for author, text in texts + copies])


def drawn():
    return [(item, [r.post for r in item.references.all()]) for item in Item.objects.order_by("id")]


def test_pairs_are_true_to_their_authors_shuffled_and_never_repeated(project, pool):
    for _ in range(2):
        draw_pairs(project, Draw(count=40, same_share=0.25, references=2, min_length=3))
    seen = set()
    for item, references in drawn():
        (author,) = {post.author for post in references}
        assert (item.same_author, item.label) == (author == item.post.author, None)
        texts = [post.folded.replace(" ", "") for post in (item.post, *references)]
        assert len(set(texts)) == 3 and "草" not in texts
        seen.add((texts[0], frozenset(texts[1:])))
    answers = [item.same_author for item, _ in drawn()]
    assert (len(seen), sum(answers), project.waiting_count) == (80, 20, 80)
    assert 0 < sum(answers[:20]) < 10


def test_the_seed_decides_the_pairs(project, pool):
    def draw(seed):
        draw_pairs(project, Draw(count=5, min_length=3, seed=seed))
        found = [(item.post_id, references) for item, references in drawn()]
        Item.objects.all().delete()
        type(project).objects.update(item_count=0)
        return found

    assert draw(1) == draw(1) != draw(2)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (Draw(references=7, min_length=3), "8 different posts of at least 3 characters: 0"),
        # Four authors with seven texts each make 4 × 21 pairs of two.
        (Draw(count=85, same_share=1, references=1, min_length=3), "ran out after 84"),
    ],
)
def test_too_few_posts_add_nothing(project, pool, draw, cause):
    with pytest.raises(Refusal, match=cause):
        draw_pairs(project, draw)
    assert not Item.objects.exists()


def test_drawing_waits_for_an_import(project, pool):
    project.sources.create(name="unfinished.csv")
    with pytest.raises(Refusal, match="Wait for the import"):
        draw_pairs(project, Draw(min_length=3))


def test_the_page_and_the_api_draw(project, pool, member):
    client = member(Role.RESEARCHER)
    form = {"count": 4, "same_percent": 100, "references": 2, "min_length": 3, "seed": 0}
    assert client.post("/p/pairs/draw-pairs/", form).status_code == 302
    assert [item.same_author for item, _ in drawn()] == [True] * 4
    assert client.post("/p/pairs/draw-pairs/", form | {"min_length": 50}).status_code == 422
    answer = client.post("/api/projects/pairs/pairs/", {"count": 3, "min_length": 3}, "application/json")
    assert (answer.status_code, len(answer.json()["items"]), Item.objects.count()) == (201, 3, 7)
