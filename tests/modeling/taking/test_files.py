import csv
import io
import re
from xml.etree import ElementTree

import pytest

from annotation.models import Item, Role
from tests.modeling.runs import SCORED, add_run

PAGE = "/p/forum/runs/1/take/"
ODD = "[a|b]\x0b<script>&50%_\\x"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def get(project, member):
    add_run(project, [("=1+1 草", "harmful", 0.9), *SCORED[1:]])
    project.labels.filter(key="harmful").update(name_en=ODD)
    client = member(Role.RESEARCHER)

    def get(name, address=PAGE, **query):
        response = client.get(address + name, query)
        return b"".join(response.streaming_content).decode() if response.streaming else response

    return get


def table(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_the_figures_are_those_counted_by_hand(get):
    cells = {(row["table"], row["row"], row["column"]): row for row in table(get("figures.csv"))}
    recall = cells["labels", "harmful", "recall"]
    assert float(recall["low"]) <= float(recall["value"]) == 2 / 3 <= float(recall["high"])
    assert cells["overall", "accuracy", "value"]["value"] == "0.625"
    assert cells["confusion", "harmless", "harmful"]["value"] == "2"


def test_predictions_run_no_formula_and_keep_the_row_of_a_removed_item(get):
    Item.objects.last().delete()
    rows = table(get("predictions.csv", "/api/projects/forum/runs/1/files/"))
    assert (rows[0]["text"], rows[0]["predicted"], rows[0]["score_harmful"]) == ("'=1+1 草", "harmful", "0.9")
    assert [row["correct"] for row in rows].count("true") == 5
    assert (len(rows), rows[-1]["text"], rows[-1]["label"]) == (8, "", "harmless")


def test_a_labels_name_stays_text_in_markdown_and_latex(get):
    assert "\n| \\[a\\|b\\] \\<script\\>\\&50%\\_\\\\x | 0.500 [" in get("tables.md")
    name = r"{[}a\textbar{}b{]} \textless{}script\textgreater{}\&50\%\_\textbackslash{}x"
    assert f"\n{name} & 2 & 1 \\\\\n" in get("tables.tex")


def test_charts_are_valid_svg_and_draw_the_runs_numbers(get):
    names = ("confusion", "thresholds", "precision-recall", "roc", "histograms")
    charts = {name: ElementTree.fromstring(get(f"{name}.svg")) for name in names}
    texts = {name: [text.text for text in chart.iter(f"{SVG}text")] for name, chart in charts.items()}
    assert [text for text in texts["confusion"] if text.isdigit()] == ["2", "1", "2", "3"]
    # Of the 15 pairs of a harmful and a harmless post, 11 are in the right order.
    assert "AUC 0.733" in texts["roc"]
    assert "Harmless" in get("roc.svg", label="harmless")


def test_the_report_stands_alone_in_either_language_and_holds_no_post(get):
    report = get("report.html")
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|barely caught", report)
    assert report.count("<svg") == 5
    assert all(words in report for words in ("c=0.5", "<dd>7</dd>", "Left out: 3.", "0.667 <small>["))
    assert "混同行列" in get("report.html", language="ja")


def test_wrong_requests_are_refused_and_a_run_without_figures_still_has_a_report(get, project):
    wrong = [get("map.svg"), get("roc.svg", label="x"), get("report.html", language="fr"), get("", label="x")]
    assert {response.status_code for response in wrong} == {422}
    project.runs.update(figures=None)
    assert "kept no frozen labels" in get("").text
    assert "c=0.5" in get("report.html")
    assert get("predictions.csv").status_code == 422
