import json
from itertools import count

import pytest


@pytest.fixture
def add_posts(project, tmp_path):
    """Imports rows (or that many unlabelled posts) into `project`, and returns all its item ids."""
    from annotation.importing import import_file
    from annotation.models import Item

    files = count()

    def add(rows):
        if isinstance(rows, int):
            rows = [{"id": f"p{number}", "text": f"投稿 {number}"} for number in range(rows)]
        path = tmp_path / f"posts{next(files)}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        import_file(project, path)
        project.refresh_from_db()
        return list(Item.objects.of(project).order_by("id").values_list("id", flat=True))

    return add


@pytest.fixture
def turn(project):
    """Sends answers to the queue as a client, and returns the reply."""

    def send(client, *answers, **fields):
        body = {"answers": answers, **fields}
        response = client.post(f"/api/projects/{project.slug}/queue/", body, "application/json")
        assert response.status_code == 200, response.content
        return response.json()

    return send
