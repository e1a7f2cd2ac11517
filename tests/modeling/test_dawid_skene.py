from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from annotation.deciding.tally import Vote, Weights
from annotation.jobs import work_on
from annotation.models import Item, Role
from modeling.weighing.dawid_skene import fit
from modeling.weighing.scheduling import start_due_refits


def test_one_round_matches_a_calculation_by_hand():
    # Two people agree on 0 for the first item, and say 0 and 1 for the second: T = (1, 0) and (1/2, 1/2).
    fitted = fit(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), np.array([0, 0, 0, 1]), rounds=1)
    # Each row of each person starts with three imagined answers, 2.1 right and 0.9 wrong.
    first_says_0 = [(1.5 + 2.1) / 4.5, (0.5 + 0.9) / 3.5]
    second_says_0 = [(1 + 2.1) / 4.5, 0.9 / 3.5]
    second_says_1 = [(0.5 + 0.9) / 4.5, (0.5 + 2.1) / 3.5]
    assert fitted.prior == pytest.approx([2.5 / 4, 1.5 / 4])
    assert fitted.chances == pytest.approx(np.array([first_says_0, second_says_0, second_says_1]))
    # 0.625 × 0.8 × 0.3111 against 0.375 × 0.4 × 0.7429.
    assert fitted.posterior[1, 0] == pytest.approx(0.15556 / (0.15556 + 0.11143), abs=1e-4)


def simulate(accuracies, count, seed):
    random = np.random.default_rng(seed)
    truth = random.choice(3, count, p=[0.6, 0.3, 0.1])
    wrong = (truth[:, None] + random.integers(1, 3, (count, len(accuracies)))) % 3
    return truth, np.where(random.random(wrong.shape) < accuracies, truth[:, None], wrong)


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_each_persons_accuracy_and_beats_the_majority(seed):
    accuracies = [0.95, 0.9, 0.5, 0.4, 0.35]
    truth, said = simulate(accuracies, 3000, seed)
    items, people = np.nonzero(np.random.default_rng(seed + 10).random(said.shape) < 0.9)
    fitted = fit(items, people, said[items, people])
    majority = np.array([np.bincount(row, minlength=3).argmax() for row in said])
    assert (fitted.posterior.argmax(axis=1) == truth).mean() > (majority == truth).mean() + 0.05
    assert fitted.chances[fitted.answers[:, 1] == 0, 0] == pytest.approx(accuracies, abs=0.05)


def test_before_any_fit_it_is_the_majority():
    assert Weights().likeliest([Vote(1, 7), Vote(2, 8)]) is None
    assert Weights().likeliest([Vote(1, 7), Vote(2, 8), Vote(3, 8)]) == 8


def test_the_job_moves_final_labels_and_the_majority_brings_them_back(project, add_posts, member):
    keys = ["harmless", "harmful", "unknown"]
    truth, said = simulate([0.95, 0.9, 0.4, 0.35, 0.35], 300, 0)
    add_posts(
        [
            {"id": item, "text": f"投稿 {item}", "annotator": f"p{person}", "label": keys[label]}
            for (item, person), label in np.ndenumerate(said)
        ]
    )
    client = member(Role.RESEARCHER)

    def choose(consensus):
        client.patch("/api/projects/forum/overlap/", {"consensus": consensus}, "application/json")

    def right():
        final = Item.objects.order_by("id").values_list("label__key", flat=True)
        return sum(key == keys[label] for key, label in zip(final, truth, strict=True))

    by_majority = right()
    choose("dawid-skene")
    work_on(project.jobs.get(state="queued").id)
    assert right() >= 270 > by_majority

    project.jobs.update(started=None, finished=timezone.now() - timedelta(minutes=2))
    start_due_refits()
    assert not project.jobs.filter(state="queued").exists()
    add_posts([{"id": 0, "text": "投稿 0", "annotator": "new", "label": keys[truth[0]]}])
    start_due_refits()
    assert project.jobs.filter(state="queued").count() == 1

    project.annotators.get(name="new").annotations.all().delete()
    choose("majority")
    assert right() == by_majority
