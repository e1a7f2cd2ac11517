from datetime import timedelta

from django.utils import timezone

from annotation.models import Job
from modeling.word_lists import save_words
from tests.modeling.ordering.conftest import label_next, work  # noqa: F401


def age(**time):
    Job.objects.update(finished=timezone.now() - timedelta(**time))


def test_a_busy_forum_does_not_reorder_the_queue_back_to_back(project, send, work, label_next):  # noqa: F811
    send(1, "おはよう")
    assert len(work()) == 1
    send(2, "こんにちは")
    label_next(0)
    assert work() == []
    age(seconds=31)
    assert len(work()) == 1
    save_words(project.labels.get(key="harmful"), ["アホ"])
    assert len(work()) == 1

    age(hours=2)
    send(3, "こんばんは")
    assert work() == list(Job.objects.all()) != []
