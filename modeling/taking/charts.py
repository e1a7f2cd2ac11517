"""A run's charts, at its own thresholds."""

import numpy as np
from django.utils.translation import gettext as _

from modeling.evaluation import curves
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.results import RunClass, classes_of
from modeling.taking.svg import INK, MUTED, WIDTH, Chart, Drawing, Plot, shortened, text_width

MATRIX_CLASSES = 20
SHADE = "#0b62a0"
MAP_SIZE = 640


def confusion(run: Run) -> Chart:
    """Each cell is as dark as its share of the row."""
    classes, counts, title = classes_of(run), np.array(run.figures["confusion"]), _("Confusion matrix")
    errors = counts.sum(0) + counts.sum(1) - 2 * counts.diagonal()
    shown = np.sort(np.argsort(-errors, kind="stable")[:MATRIX_CLASSES])
    if len(shown) < len(classes):
        title = _("Confusion matrix of the %(count)s most confused labels") % {"count": len(shown)}
    names = [shortened(classes[index].label.name) for index in shown]
    longest = max(map(text_width, names))
    cell = max(264 / len(shown), text_width(str(counts.max())) + 10, 28)
    side, turned = cell * len(shown), longest > cell - 6
    left, top = max(longest + 44, (WIDTH - side) / 2), 56
    height = top + side + (longest + 44 if turned else 60)
    drawing = Drawing(title, max(left + side + 20, WIDTH), height)
    for row, truth in enumerate(shown):
        middle = cell * (row + 0.5)
        drawing.text(left - 8, top + middle + 4, names[row], "end")
        if turned:
            drawing.text(left + middle + 4, top + side + 8, names[row], "end", -90)
        else:
            drawing.text(left + middle, top + side + 18, names[row])
        for column, count in enumerate(counts[truth, shown].tolist()):
            share, x, y = count / max(int(counts[truth].sum()), 1), left + cell * column, top + cell * row
            shade = {"fill": SHADE, "fill_opacity": 0.04 + 0.56 * share}
            drawing.add("rect", x=x + 1, y=y + 1, width=cell - 2, height=cell - 2, **shade)
            if count or not turned:
                drawing.text(x + cell / 2, y + cell / 2 + 5, str(count))
    drawing.text(left + side / 2, height - 12, _("Predicted"), fill=MUTED)
    drawing.text(left - longest - 24, top + side / 2, _("True label"), turn=-90, fill=MUTED)
    return drawing.chart()


def text_map(run: Run) -> Chart:
    """Of an attribution run. Authors are named only while the names leave room for the points."""
    labels, points = {each.key: each.label for each in classes_of(run)}, run.report["map"]
    places = np.array([[point["x"], point["y"]] for point in points])
    places = 60 + (places - places.min(0)) / np.maximum(np.ptp(places, axis=0), 1e-9) * (MAP_SIZE - 120)
    drawing, named = Drawing(_("Map of the texts"), MAP_SIZE, MAP_SIZE), set()
    for point, (x, y) in zip(points, places.tolist(), strict=True):
        label = labels[point["key"]]
        if point["missed"]:
            drawing.add(
                "path", d=f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8", stroke=label.colour, stroke_width=2
            )
        else:
            drawing.add("circle", cx=x, cy=y, r=4, fill=label.colour)
        if len(labels) <= 2 * MATRIX_CLASSES and label not in named:
            named.add(label)
            drawing.text(x, y - 9, shortened(label.name, 120), font_size=11)
    drawing.text(16, MAP_SIZE - 14, "× " + _("The nearest text is by someone else"), "start", fill=MUTED)
    return drawing.chart()


def thresholds(run: Run, rows: Predictions, each: RunClass) -> Chart:
    sweep = curves.sweep(rows, run.thresholds, each.index)
    plot = Plot(_titled(_("Figures by threshold"), each), _("Threshold"), "")
    lines = {
        "precision": (_("Precision"), MUTED, "7 4"),
        "recall": (_("Recall"), MUTED, "2 3"),
        "f1": ("F1", each.label.colour, "none"),
    }
    # Where nothing is flagged, precision does not exist.
    flagged = (sweep.figures["recall"][:, each.index] > 0) | (sweep.false_positive_rate > 0)
    for key, (name, colour, dashes) in lines.items():
        kept = flagged if key == "precision" else slice(None)
        plot.line(sweep.stops[kept], sweep.figures[key][kept, each.index], colour, name, dashes)
    plot.dot(sweep.stops[sweep.start], sweep.figures["f1"][sweep.start, each.index], _("This run"))
    return plot.chart()


def precision_recall(run: Run, rows: Predictions, each: RunClass) -> Chart:
    curve, own = curves.curves(rows, run.thresholds, each.index), run.figures["classes"][each.key]
    plot = Plot(_titled(_("Precision and recall"), each), _("Recall"), _("Precision"))
    plot.line(curve.recall, curve.precision, each.label.colour, shortened(run.method))
    plot.line([0, 1], [own["support"] / len(rows)] * 2, MUTED, _("By chance"), "2 3")
    plot.dot(own["recall"], own["precision"], _("This run"))
    return plot.chart()


def roc(run: Run, rows: Predictions, each: RunClass) -> Chart:
    curve, others = curves.curves(rows, run.thresholds, each.index), rows.truth != each.index
    plot = Plot(_titled(_("ROC curve"), each), _("False positive rate"), _("Recall"))
    # With more labels the curve follows the threshold, and its area is not quite the tables' AUC.
    name = f"AUC {curve.auc:.3f}" if curve.auc is not None and len(run.labels) == 2 else shortened(run.method)
    plot.line([0, *curve.false_positive_rate], [0, *curve.recall], each.label.colour, name)
    plot.line([0, 1], [0, 1], MUTED, _("By chance"), "2 3")
    alarms = (rows.predicted[others] == each.index).sum() / max(others.sum(), 1)
    plot.dot(alarms, run.figures["classes"][each.key]["recall"], _("This run"))
    return plot.chart()


def histograms(run: Run, rows: Predictions, each: RunClass) -> Chart:
    """As shares of each side, so that a rare label shows."""
    counts = curves.histograms(rows, run.thresholds, each.index)
    own, rest = (
        side / max(side.sum(), 1) for side in (counts[each.index], counts.sum(0) - counts[each.index])
    )
    top = next(top for top in (0.1, 0.25, 0.5, 1) if top >= max(own.max(), rest.max()))
    plot = Plot(_titled(_("Scores, by true label"), each), _("Score"), _("Share of the items"), top)
    plot.steps(own.tolist(), each.label.colour, shortened(each.label.name, 110))
    plot.steps(rest.tolist(), MUTED, _("Other labels"), "5 3")
    plot.line([curves.share(run.thresholds, each.index)] * 2, [0, top], INK, _("Threshold"), stroke_width=1)
    return plot.chart()


def _titled(title: str, each: RunClass) -> str:
    return _("%(chart)s: %(label)s") % {"chart": title, "label": each.label.name}
