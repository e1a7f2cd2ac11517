"""Counting submitted posts by the hour."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from annotation.deciding.ballots import write_rows
from annotation.models import Project
from modeling.serving.screening import Screening

BANDS = 10
_ADD = """
    INSERT INTO modeling_traffic AS counted (project_id, hour, run, band, posts, held, watched, risk)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (project_id, hour, run, band) DO UPDATE SET
      posts = counted.posts + excluded.posts, held = counted.held + excluded.held,
      watched = counted.watched + excluded.watched, risk = counted.risk + excluded.risk
"""


def hour_of(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


def count_traffic(project: Project, now: datetime, screenings: Iterable[Screening]) -> None:
    alike = defaultdict(list)
    for found in screenings:
        alike[found.run or 0, min(int(found.risk * BANDS), BANDS - 1)].append(found)
    rows = []
    for place, group in alike.items():
        held = sum(found.action == "hold" for found in group)
        watched = sum(found.verdict == "hold" for found in group) - held
        rows.append((project.id, hour_of(now), *place, len(group), held, watched, sum(f.risk for f in group)))
    write_rows(_ADD, rows)
