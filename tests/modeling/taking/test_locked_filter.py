from django.utils import timezone

from annotation.models import Item
from modeling.locking.test_sets import locked_filter


def test_the_filter_holds_locked_threads_and_posts_until_they_are_unlocked(project, add_posts):
    def ids():
        items = Item.objects.of(project).order_by("id").values_list("post__text", flat=True)
        held = locked_filter(project)
        return "".join(items.filter(held)), "".join(items.exclude(held))

    threads = {"あ": "a", "い": "b", "う": "", "え": ""}
    add_posts([{"id": text, "text": text, "thread": thread} for text, thread in threads.items()])
    assert ids() == ("", "あいうえ")
    lock = project.locked_sets.create(percent=50, seed=0, locked=timezone.now())
    lock.units.create(kind="thread", name="a")
    lock.units.create(kind="post", name="う", post_key=project.posts.get(text="う").id)
    add_posts([{"id": "5", "text": "お", "thread": "a"}, {"id": "う", "text": "か", "thread": "b"}])
    assert ids() == ("あうお", "いえか")
    add_posts([{"id": "う", "text": "う", "thread": "c"}])
    assert ids() == ("あうお", "いえか")
    project.locked_sets.update(unlocked=timezone.now())
    assert ids() == ("", "あいうえおか")
