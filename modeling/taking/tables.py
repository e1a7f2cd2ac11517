"""A run's stored figures as tables, in the reader's language. Every format is written from these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.sarcasm_kinds import KINDS
from modeling.dashboard.report import MATRIX_CLASSES, commonest_confusions, matrix
from modeling.models import Run
from modeling.runs.results import RunClass, classes_of


@dataclass(frozen=True)
class Value:
    number: float | None
    interval: Sequence[float] | None = None
    digits: int = 3

    @property
    def text(self) -> str:
        return "–" if self.number is None else f"{self.number:.{self.digits}f}"

    @property
    def range(self) -> str:
        return (
            "[{}]".format(", ".join(f"{end:.{self.digits}f}" for end in self.interval))
            if self.interval
            else ""
        )


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    values: list[Value]


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    corner: str
    columns: dict[str, str]
    """Their headings, by key."""
    rows: list[Row]


def tables_of(run: Run) -> list[Table]:
    classes, report, tables = classes_of(run), run.report, list[Table]()
    if "measures" in report:
        tables += _attribution(report["measures"], classes)
    elif run.figures:
        tables.append(_overall(run))
        if run.project.item_kind == "pair":
            tables.append(_verification(run))
        tables.append(_by_label("labels", _("By label"), run.figures, classes))
    if run.figures:
        tables.append(_confusion(run, classes))
    if "closed" in report:
        tables.append(_by_label("closed", _("Closed test, on the training items"), report["closed"], classes))
    return [table for table in (*tables, *_sarcasm(report)) if table.rows]


def count(number: int) -> Value:
    return Value(number, digits=0)


def _stored(figures: Mapping[str, Any], name: str) -> Value:
    return Value(figures[name], figures["intervals"][name])


def _overall(run: Run) -> Table:
    names = {
        "macro_f1": _("Macro F1"),
        "macro_precision": _("Macro precision"),
        "macro_recall": _("Macro recall"),
        "weighted_f1": _("Weighted F1"),
        "weighted_precision": _("Weighted precision"),
        "weighted_recall": _("Weighted recall"),
        "accuracy": _("Accuracy"),
        "auc": "AUC",
    }
    rows = [
        Row(key, name, [_stored(run.figures, key), Value(run.figures["baseline"][key])])
        for key, name in names.items()
    ]
    columns = {"value": run.method, "baseline": _("Commonest label")}
    return Table("overall", _("Main figures"), _("Measure"), columns, rows)


def _by_label(key: str, title: str, figures: Mapping[str, Any], classes: list[RunClass]) -> Table:
    columns = {"precision": _("Precision"), "recall": _("Recall"), "f1": "F1", "auc": "AUC"}
    rows = []
    for each in classes:
        own = figures["classes"][each.key]
        values = [_stored(own, name) if own["support"] else Value(None) for name in columns]
        rows.append(Row(each.key, each.label.name, [*values, count(own["support"])]))
    return Table(key, title, _("Label"), columns | {"support": _("Support")}, rows)


def _confusion(run: Run, classes: list[RunClass]) -> Table:
    corner = _("True label → prediction")
    if len(classes) > MATRIX_CLASSES:
        rows = [
            Row(
                f"{cell.truth.key} → {cell.predicted.key}",
                f"{cell.truth.label.name} → {cell.predicted.label.name}",
                [count(cell.count)],
            )
            for cell in commonest_confusions(matrix(run, classes))
        ]
        return Table("confusions", _("Commonest confusions"), corner, {"count": _("Items")}, rows)
    rows = [
        Row(each.key, each.label.name, list(map(count, counts)))
        for each, counts in zip(classes, run.figures["confusion"], strict=True)
    ]
    columns = {each.key: each.label.name for each in classes}
    return Table("confusion", _("Confusion matrix"), corner, columns, rows)


def _verification(run: Run) -> Table:
    from modeling.evaluation.pair_measures import c_at_1, cllr, close_calls
    from modeling.verification.tested import case_results

    results = case_results(run)
    tested = results.tested
    truth, prior = results.truth[tested], results.prior[tested]

    def column(figures: Mapping[str, Any], scores: Any) -> list[Value]:
        same, different = figures["classes"]["same"], figures["classes"]["different"]
        passed, found = _stored(same, "recall"), _stored(different, "recall")
        rates = [_stored(different, "precision"), found, _stored(different, "f1"), passed]
        return [
            *rates,
            _rest(passed),
            _rest(found),
            _stored(figures, "auc"),
            Value(cllr(truth, scores, prior)),
        ]

    names = {
        "precision": _("Precision"),
        "recall": _("Recall"),
        "f1": _("F for “different”"),
        "specificity": _("Specificity"),
        "false_positive_rate": _("False positive rate"),
        "false_negative_rate": _("False negative rate"),
        "auc": "AUC",
        "cllr": "Cllr",
        "c_at_1": "c@1",
    }
    close = close_calls(results.score[tested], results.threshold[tested])
    whole = [
        *column(run.figures, results.score[tested]),
        Value(c_at_1(truth == results.predicted[tested], close)),
    ]
    style = [*column(run.report["style"], results.style_score[tested]), Value(None)]
    rows = [Row(*name, values) for name, *values in zip(names.items(), whole, style, strict=True)]
    columns = {"whole": _("Whole text"), "style": _("Style only")}
    return Table("verification", _("Finding a different author"), _("Measure"), columns, rows)


def _rest(share: Value) -> Value:
    return Value(1 - (share.number or 0), share.interval and [1 - end for end in reversed(share.interval)])


def _attribution(measures: Mapping[str, Any], classes: list[RunClass]) -> Iterator[Table]:
    names = {
        "complete": _("Complete accuracy"),
        "partial": _("Partial accuracy"),
        "distance": _("Total distance"),
    }
    digits = {"complete": 3, "partial": 3, "distance": 1}
    rows = [
        Row(
            key,
            name,
            [Value(own["value"], own["interval"], digits[key]), Value(own["chance"], None, digits[key])],
        )
        for key, name in names.items()
        for own in [measures[key]]
    ]
    yield Table(
        "overall", _("Main figures"), _("Measure"), {"value": _("Value"), "chance": _("By chance")}, rows
    )
    authors = {each.key: each.label.name for each in classes}
    rows = [
        Row(own["key"], authors[own["key"]], [Value(own[key], None, digits[key]) for key in names])
        for own in measures["authors"]
    ]
    yield Table("authors", _("By author"), _("Author"), names, rows)


def _sarcasm(report: Mapping[str, Any]) -> Iterator[Table]:
    def share(stored: Mapping[str, Any] | None) -> list[Value]:
        own = stored or {}
        return [Value(own.get("share"), own.get("interval")), count(own.get("tested", 0))]

    names = {key: kind.name for key, kind in KINDS.items()}
    rows = [
        Row(each["key"], names.get(each["key"], _("No kind given")), share(each))
        for each in report.get("kinds", ())
    ]
    yield Table(
        "kinds",
        _("Recall by kind of sarcasm"),
        _("Kind"),
        {"recall": _("Recall"), "tested": _("Items tested")},
        rows,
    )
    rows = [
        Row(each["key"], each["form"], [count(each["hits"]), *share(each["precision"])])
        for each in report.get("patterns", {}).get("each", ())
    ]
    columns = {"hits": _("Hits"), "precision": _("Precision"), "tested": _("Items tested")}
    yield Table("patterns", _("Patterns"), _("Pattern"), columns, rows)
