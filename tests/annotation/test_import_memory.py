import gc
import tracemalloc

import pytest

from annotation.formats import shelf
from annotation.formats.table import Options
from annotation.importing import File, Order, import_now, planning
from annotation.models import Annotation
from annotation.projects import create_project


@pytest.fixture(autouse=True)
def small_shelves(monkeypatch):
    monkeypatch.setattr(shelf, "HELD", 200)
    # So few that most new keys look as if they were on the disk.
    monkeypatch.setattr(shelf, "MARKS", 1024)
    monkeypatch.setattr(planning, "BATCH_ROWS", 100)


def test_a_shelf_keeps_what_was_changed_in_place():
    lists = shelf.Shelf()
    for visit in range(3):
        for key in range(-300, 300):
            lists.tidy()
            lists.held.setdefault(key, lists.get(key) or []).append(visit)
        assert len(lists.held) <= 200
    assert [lists.peek(key) for key in range(-301, 301)] == [None, *[[0, 1, 2]] * 600, None]


def test_an_import_keeps_next_to_nothing_of_each_post_in_memory(db, tmp_path):
    def peak(posts):
        path, project = tmp_path / f"{posts}.csv", create_project(str(posts), "harmful")
        # The second person's rows come long after their posts have left memory.
        rows = (f"p{n},t{n // 50},投稿 {n},{name},harmless\n" for name in "ab" for n in range(posts))
        path.write_text("id,thread,text,annotator,label\n" + "".join(rows), encoding="utf-8")
        gc.collect()
        tracemalloc.start()
        try:
            summary = import_now(project, Order([File.at(path, Options(encoding="utf-8"))]))
            used = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert summary.new == project.item_count == posts
        assert Annotation.objects.filter(annotator__project=project).count() == 2 * posts
        return used

    peak(10)
    # Held in memory, each takes over 1,500 bytes.
    assert (peak(3000) - peak(1000)) / 2000 < 700
