"""How the live filter is doing, over time. A ruling counts for the period in which its post came."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.utils import timezone

from annotation.models import Project
from modeling.models.moderation import Submission, Traffic
from modeling.moderation.queue import waiting, waiting_counts
from modeling.moderation.traffic import BANDS, hour_of
from modeling.serving.choices import require_filter

DAYS, MAX_DAYS, BY_HOUR_UP_TO = 30, 366, 2
# Fewer posts than this differ from any baseline by chance.
BASELINE_POSTS, LEAST_FOR_DRIFT = 500, 200
LARGE_DRIFT = 0.25
Z = statistics.NormalDist().inv_cdf(0.975)
Reason = Submission.Reason


@dataclass(frozen=True)
class Share:
    value: float
    # Wilson's 95% interval.
    low: float
    high: float


@dataclass(frozen=True)
class Period:
    start: datetime
    posts: int
    held: int
    watched: int
    held_share: float | None
    # Rulings on posts that were held or would have been, and the share of them that restored the post.
    ruled: int
    overturned: Share | None
    # Spot checks that were ruled on, those that were abuse, and what that makes of all allowed posts.
    checked: int
    found: int
    missed: Share | None
    estimated_misses: int | None
    # Seconds for which held posts stayed hidden until their ruling.
    median_wait: float | None
    longest_wait: float | None
    mean_risk: float | None
    # The run that decided the most posts, and how far its risks are from those of its first posts.
    run: int | None
    drift: float | None

    @property
    def allowed(self) -> int:
        return self.posts - self.held - self.watched


@dataclass(frozen=True)
class Monitor:
    by_hour: bool
    waiting: dict[str, int]
    oldest_wait: float | None
    total: Period
    periods: list[Period]

    @property
    def drift(self) -> float | None:
        """Of the last period that has one, if its run still decides."""
        busy = [period for period in reversed(self.periods) if period.posts]
        return next((p.drift for p in busy if p.drift is not None and p.run == busy[0].run), None)


def monitor(project: Project, days: int = DAYS) -> Monitor:
    require_filter(project)
    now, by_hour = timezone.now(), days <= BY_HOUR_UP_TO
    starts = _starts(now, days, by_hour)

    def start_of(hour: int) -> datetime:
        moment = timezone.localtime(datetime.fromtimestamp(hour * 3600, UTC))
        return moment if by_hour else moment.replace(hour=0, minute=0, fold=0)

    traffic, rulings = defaultdict(list), defaultdict(list)
    for row in project.traffic.filter(hour__gte=hour_of(starts[0])).values_list(named=True):
        traffic[start_of(row.hour).timestamp()].append(row)
    columns = ("created", "ruled", "reason", "ruling", "abuse", "chance")
    for ruled in project.submissions.filter(ruled__gte=starts[0]).values_list(*columns, named=True):
        rulings[start_of(hour_of(ruled.created)).timestamp()].append(ruled)
    baselines = {
        run: _baseline(project, run) for run in {row.run for rows in traffic.values() for row in rows}
    }
    keys = [start.timestamp() for start in starts]
    periods = [
        _period(start, traffic[key], rulings[key], baselines) for start, key in zip(starts, keys, strict=True)
    ]
    all_traffic, all_rulings = ([row for key in keys for row in rows[key]] for rows in (traffic, rulings))
    total = _period(starts[0], all_traffic, all_rulings, baselines)
    oldest = waiting(project).filter(reason=Reason.HELD).order_by("id").first()
    return Monitor(
        by_hour,
        waiting_counts(project),
        (now - oldest.created).total_seconds() if oldest else None,
        total,
        periods,
    )


def wilson(share: float, size: float) -> Share:
    middle = share + Z**2 / (2 * size)
    half = Z * math.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return Share(share, max(0.0, (middle - half) / scale), min(1.0, (middle + half) / scale))


def stability_index(bands: Mapping[int, int], baseline: Mapping[int, int]) -> float:
    """The population stability index, Σ (p − q) ln(p / q), with half a post added to each band."""
    now, then = (
        [(counts.get(band, 0) + 0.5) / (sum(counts.values()) + BANDS / 2) for band in range(BANDS)]
        for counts in (bands, baseline)
    )
    return sum((p - q) * math.log(p / q) for p, q in zip(now, then, strict=True))


def _starts(now: datetime, days: int, by_hour: bool) -> list[datetime]:
    if by_hour:
        hours = range(hour_of(now) - 24 * days + 1, hour_of(now) + 1)
        return [timezone.localtime(datetime.fromtimestamp(hour * 3600, UTC)) for hour in hours]
    dates = (timezone.localdate(now) - timedelta(days=back) for back in reversed(range(days)))
    return [timezone.make_aware(datetime.combine(date, time())) for date in dates]


def _baseline(project: Project, run: int) -> Counter[int] | None:
    """The run's first whole hours that have enough posts."""
    bands: Counter[int] = Counter()
    rows, last = Traffic.objects.filter(project=project, run=run).order_by("hour"), None
    for hour, band, posts in rows.values_list("hour", "band", "posts")[: BASELINE_POSTS + BANDS]:
        if hour != last and bands.total() >= BASELINE_POSTS:
            break
        bands[band] += posts
        last = hour
    return bands if bands.total() >= BASELINE_POSTS else None


def _period(
    start: datetime,
    traffic: Sequence[Any],
    rulings: Sequence[Any],
    baselines: Mapping[int, Counter[int] | None],
) -> Period:
    posts, held, watched, risk = (
        sum(getattr(row, name) for row in traffic) for name in ("posts", "held", "watched", "risk")
    )
    restored = [
        row.ruling == Submission.Action.RESTORE
        for row in rulings
        if row.reason in (Reason.HELD, Reason.WATCHED)
    ]
    waits = [(row.ruled - row.created).total_seconds() for row in rulings if row.reason == Reason.HELD]
    checks = [row for row in rulings if row.reason == Reason.SAMPLED]
    missed = _missed(checks) if checks else None
    by_run: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in traffic:
        by_run[row.run][row.band] += row.posts
    run = max(by_run, key=lambda number: by_run[number].total(), default=0)
    baseline = baselines.get(run) if by_run[run].total() >= LEAST_FOR_DRIFT else None
    return Period(
        start,
        posts,
        held,
        watched,
        held_share=held / posts if posts else None,
        ruled=len(restored),
        overturned=wilson(statistics.fmean(restored), len(restored)) if restored else None,
        checked=len(checks),
        found=sum(row.abuse for row in checks),
        missed=missed,
        estimated_misses=round(missed.value * (posts - held - watched)) if missed else None,
        median_wait=statistics.median(waits) if waits else None,
        longest_wait=max(waits, default=None),
        mean_risk=risk / posts if posts else None,
        run=run or None,
        drift=stability_index(by_run[run], baseline) if baseline else None,
    )


def _missed(checks: Sequence[Any]) -> Share:
    """Each check stands for 1 ÷ its chance posts, since the share can change. The size is Kish's."""
    weights = [1 / row.chance for row in checks]
    share = statistics.fmean([row.abuse for row in checks], weights)
    return wilson(min(share, 1.0), sum(weights) ** 2 / sum(weight**2 for weight in weights))
