"""What a report says of a run besides its figures: its data and its split."""

from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from annotation.locked_rows import current_lock
from annotation.wording import say
from modeling.models import Run
from modeling.runs.results import classes_of
from modeling.taking.tables import Row, Table, count


def data_counts(run: Run) -> list[tuple[str, int]]:
    names = {
        "items": _("Labelled items"),
        "posts": _("Posts"),
        "threads": _("Threads"),
        "authors": _("Authors"),
        "pairs": _("Answered pairs"),
        "trained_on": _("Items that the final model learnt from"),
        "unlabelled": _("Unlabelled texts that it learnt from"),
    }
    counts = [(name, run.counts[key]) for key, name in names.items() if run.counts.get(key)]
    tested = _("Cases tested") if run.project.item_kind == "pair" else _("Items tested")
    if "measures" in run.report:
        return [*counts, (_("Texts tested"), round(run.report["measures"]["texts"]))]
    return [*counts, (tested, run.figures["support"])] if run.figures else counts


def label_counts(run: Run) -> Table | None:
    if not (run.counts.get("labels") and run.figures) or "measures" in run.report:
        return None
    rows = [
        Row(
            each.key,
            each.label.name,
            [
                count(run.counts["labels"].get(each.key, 0)),
                count(run.figures["classes"][each.key]["support"]),
            ],
        )
        for each in classes_of(run)
    ]
    columns = {"labelled": _("Labelled items"), "tested": _("Items tested")}
    return Table("data", _("Items by label"), _("Label"), columns, rows)


def split_notes(run: Run) -> list[str]:
    """How it was tested, then the run's own notes."""
    return [*_protocol(run), *map(say, run.notes), *lock_facts(run)]


def lock_facts(run: Run) -> list[str]:
    facts, lock = [], run.locked_set
    if lock and lock.locked:
        values = {
            "percent": lock.percent,
            "seed": lock.seed,
            "date": date_format(localtime(lock.locked), "Y-m-d"),
        }
        facts.append(
            _("The test set was locked on %(date)s: %(percent)s percent, with seed %(seed)s.") % values
        )
        if lock.unlocked:
            facts.append(
                _("It was unlocked on %(date)s.") % {"date": date_format(localtime(lock.unlocked), "Y-m-d")}
            )
        if earlier := run.project.runs.exclude(locked_set=lock).filter(created__lt=run.created).count():
            facts.append(_("Earlier runs that had seen its rows: %(count)s.") % {"count": earlier})
    if (current := current_lock(run.project)) and current != lock:
        facts.append(_("This run was made without the test set that is locked now, and has seen its rows."))
    return facts


def _protocol(run: Run) -> list[str]:
    if not run.figures:
        return []
    if "measures" in run.report:
        joining = _("Texts have %(length)s characters each. Joinings averaged: %(joinings)s.") % run.report
        return [
            _(
                "Each author's posts were joined into at most four texts, with no post in two of them. "
                "Each text then ranked all the others."
            ),
            joining,
            _("Figures in brackets are 95 percent intervals, from resampling whole authors."),
        ]
    if run.project.item_kind == "pair":
        way = _("Each case was scored by a model that had not seen it, with that model's own threshold.")
    elif run.figures.get("cross_validated"):
        way = _(
            "The figures come from five-fold cross-validation. "
            "No thread is on both sides of a fold, unless noted below."
        )
    elif run.figures["untested"] and not run.locked_set_id:
        way = _("The figures come from the items that were imported as “test”. No model learnt from them.")
    else:
        way = _("The figures come from items that the model never learnt from.")
    bootstrap = run.figures["bootstrap"]
    if bootstrap["by_group"]:
        drawn = _(
            "Figures in brackets are 95 percent intervals, "
            "from %(resamples)s bootstrap resamples of whole threads, posts or authors."
        )
    else:
        drawn = _(
            "Figures in brackets are 95 percent intervals, "
            "from %(resamples)s bootstrap resamples of single items."
        )
    return [way, drawn % bootstrap]
