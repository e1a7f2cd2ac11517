from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.messages import Refusal
from modeling.evaluation.authors import Limits, Post, gather
from modeling.evaluation.cases import rotation
from modeling.evaluation.pair_splits import Pair, split_pairs, strangers
from tests.modeling.verification import writers

CORPUS = gather(writers.posts(), writers.LIMITS, seed=0)


def author_of(text):
    return CORPUS.posts[text][0].author


def test_five_rotations_test_on_half_the_authors_and_keep_the_sides_apart():
    tested = set()
    for number in range(5):
        sides = [
            {author_of(text) for case in sample.cases for text in (*case.references, case.questioned)}
            for sample in vars(rotation(CORPUS.authors, number, 0)).values()
        ]
        assert list(map(len, sides)) == [24, 3, 3]
        assert not any(one & other for one, other in combinations(sides, 2))
        tested |= sides[2]
    assert len(tested) == 15


def test_training_is_balanced_and_the_other_sides_are_ten_to_one():
    sides = vars(rotation(CORPUS.authors, 0, 0)).values()
    assert [np.bincount(side.different).tolist() for side in sides] == [[144, 144], [18, 2], [18, 2]]
    for side in sides:
        for case, different in zip(side.cases, side.different, strict=True):
            assert len(case.references) == 5 and case.questioned not in case.references
            assert {author_of(text) != author_of(case.questioned) for text in case.references} == {different}


def test_the_texts_depend_on_the_seed_but_not_on_ids_or_order():
    limits, posts = Limits(200, 2, 3), writers.posts(5, 12)
    renumbered = [replace(post, id=1000 - post.id) for post in reversed(posts)]
    assert gather(posts, limits, 0).authors == gather(renumbered, limits, 0).authors
    assert gather(posts, limits, 0).authors != gather(posts, limits, 1).authors


def test_the_notes_account_for_every_post_left_out():
    rows = [("", "誰かの文章"), ("a", "草"), ("b", "草"), ("b", "短い"), ("b", "ひとつだけ")]
    rows += [("a", text) for text in ("一つ目です", "二つ目です", "三つ目です", "三つ目 です")]
    posts = [Post(number, text, author) for number, (author, text) in enumerate(rows)]
    assert list(map(str, gather(posts, Limits(5, 2, 2, join=False), 0).notes))[1:] == [
        "Posts left out for having no author: 1.",
        "Posts left out as copies of another: 3.",
        "Posts left out for not reaching 5 characters: 1.",
        "Authors left out for having fewer than 2 texts: 1, with 1 more posts.",
        "Posts left out because their author already had 2 texts: 1.",
    ]


def test_short_posts_are_joined_up_to_the_length_unless_that_is_turned_off():
    posts = [Post(number, f"投稿{number}", "a") for number in range(7)]
    corpus = gather(posts, Limits(9, 2, 20), 0)
    assert [len(text.original) for text in corpus.authors[0]] == [11, 11]
    assert len({post for own in corpus.posts.values() for post in own}) == 6
    assert gather(posts, Limits(9, 2, 20, join=False), 0).authors == []


def pair_of(posts, references, questioned):
    one, other = posts[references], posts[questioned]
    return Pair(1, (one,), other, one.author != other.author)


def test_a_project_s_pairs_are_left_to_authors_who_wrote_none_of_them():
    posts = writers.posts()
    pairs = [pair_of(posts, at, (at * 7 + 1) % len(posts)) for at in range(len(posts))]
    pairs.append(Pair(2, (Post(900, posts[0].text),), Post(901, posts[100].text), True))
    owners = {post.text: post.author for post in posts}
    batches = strangers(CORPUS, pairs, 0)
    assert sum(len(batch) for _, batch in batches) == len(pairs)
    for authors, batch in batches:
        assert len(authors) >= 14
        assert not {author_of(own[0]) for own in authors} & {
            owners[post.text] for pair in batch for post in pair.posts
        }


@given(st.lists(st.tuples(st.integers(0, 179), st.integers(0, 179)), min_size=20, max_size=120))
def test_no_post_or_author_of_labelled_pairs_is_on_two_sides(rows):
    posts = writers.posts()
    pairs = [pair_of(posts, *row) for row in [*rows, *((at, at + 1) for at in range(0, 180, 18))]]
    try:
        split = split_pairs(pairs, 0)
    except Refusal:
        return
    field = "text" if any("split by post" in str(note) for note in split.notes) else "author"
    for number in range(5):
        sides = [
            {getattr(post, field) for row in side for post in pairs[row].posts}
            for side in split.rotation(number)
        ]
        assert not any(one & other for one, other in combinations(sides, 2))


def test_pairs_that_share_nothing_are_all_tested_in_even_folds():
    pairs = writers.nameless_pairs(10)
    split = split_pairs(pairs, 0)
    assert [sorted(pairs[row].different for row in split.within(fold)) for fold in range(5)] == [
        [False, True]
    ] * 5


def test_the_pairs_of_two_authors_are_split_by_post_and_say_so():
    posts = writers.posts(2, 40)
    pairs = [pair_of(posts, at, at + (20 if at % 2 else 40)) for at in range(20)]
    assert "split by post" in str(split_pairs(pairs, 0).notes[0])


def test_pairs_that_all_share_one_post_are_refused():
    pairs = writers.nameless_pairs(20)
    with pytest.raises(Refusal, match="share too many posts"):
        split_pairs([replace(pair, references=pairs[0].references) for pair in pairs], 0)
