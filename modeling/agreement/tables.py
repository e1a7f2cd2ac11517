"""Agreement in words and plain tables, for the command and the data sheet."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from annotation.models import Label
from modeling.agreement.report import Report
from modeling.taking.tables import Row, Table, Value

if TYPE_CHECKING:
    from modeling.evaluation.agreement import Overall


def verdict_of(report: Report) -> str:
    return {
        "reliable": _("Agreement is high enough to rely on these labels."),
        "tentative": _("Agreement is fair: enough for tentative conclusions."),
        "low": _("Agreement is low: a label depends much on who gave it."),
        "too-few": _("Too few items have been labelled by two people to judge agreement."),
        "one-label": _("Everyone gave one and the same label, so agreement cannot be told from chance."),
        "no-overlap": _("No item has blind labels from two people, so agreement cannot be measured."),
    }[report.verdict]


def version_name(version: int) -> str:
    return (
        _("Version %(version)s") % {"version": version} if version else _("Imported, or no guidelines read")
    )


def count(number: int) -> Value:
    return Value(number, digits=0)


def table(title: str, corner: str, columns: Sequence[str], rows: Iterable[tuple[str, list[Value]]]) -> Table:
    return Table("", title, corner, {name: name for name in columns}, [Row("", *row) for row in rows])


def agreement_tables(
    report: Report, label_name: Callable[[Label], str] = attrgetter("key"), person: Callable[[str], str] = str
) -> list[Table]:
    def overall(found: "Overall") -> list[Value]:
        alpha = Value(found.alpha, found.interval)
        return [alpha, Value(found.fleiss_kappa), Value(found.observed), count(found.items)]

    alpha, kappa, same, items = _("Krippendorff's α"), _("Cohen's κ"), _("Same label"), _("Items")
    shown = _("All versions") if report.version is None else version_name(report.version)
    versions = report.versions if report.version is None and len(report.versions) > 1 else []
    totals = [
        (shown, overall(report.figures)),
        *((version_name(v.version), overall(v.figures)) for v in versions),
    ]
    labels, people, pairs, confused = [], [], [], []
    for row in report.labels:
        values = [Value(row.figures.alpha, row.figures.interval), Value(row.figures.observed)]
        labels.append((label_name(row.label), [*values, count(row.figures.items)]))
    for one in report.annotators:
        values = [Value(one.figures.kappa), Value(one.figures.observed), Value(one.figures.alpha_without)]
        people.append((person(one.annotator.name), [*values, count(one.figures.items)]))
    for two in report.pairs:
        values = [Value(two.figures.kappa), Value(two.figures.observed), count(two.figures.items)]
        pairs.append((" / ".join(sorted(person(each.name) for each in (two.first, two.second))), values))
    for both in report.confusions:
        values = [Value(both.figures.share), count(both.figures.items)]
        confused.append((f"{label_name(both.first)} / {label_name(both.second)}", values))
    # In the order of the names shown: that of the real names would give pseudonyms away.
    people, pairs = (sorted(rows, key=lambda row: row[0]) for rows in (people, pairs))
    tables = [
        table(_("Overall"), _("Guidelines"), [alpha, _("Fleiss's κ"), same, items], totals),
        table(_("By label"), _("Label"), [alpha, same, items], labels),
        table(_("Labels most confused"), _("Labels"), [_("Share of disagreement"), items], confused),
        table(_("By annotator"), _("Annotator"), [kappa, same, _("α without them"), items], people),
        table(_("Two by two"), _("Annotators"), [kappa, same, items], pairs),
    ]
    return [each for each in tables if each.rows] if report.figures.items else []
