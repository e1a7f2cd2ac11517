"""Every field that a user can fill holds markup, a formula, template syntax, wildcards and control codes."""

import csv
import io
import json
import re
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
import pytest
import yaml

from tests.server import Server
from tests.tour import Installation, walk

TAG = "<b z=1>"
MARKUP = TAG + "Q{{7*7}}\" z='' z=\"%(a)s%_\\&lt;$|"
CONTROLS = "\r\n\x1b[2J\x9b\u202e"
# What would act on a terminal, or end a header.
ACTIVE = re.compile("[\r\x1b\x9b\u202e]")
# Plotly keeps its hover texts in `data` until the pointer comes, and reads them as markup.
PAGE = """() => ({
    elements: document.querySelectorAll("[z]").length,
    text: document.title + document.body.textContent,
    charts: JSON.stringify([...document.querySelectorAll(".js-plotly-plot")].map(c => [c.data, c.layout])),
})"""


def typed(field, text):
    if field == "member":  # An account's name has only letters, digits and these.
        return f"-{text}+@._"
    return f"={text}{MARKUP}" + ("" if field in ("word", "token") else CONTROLS)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        site = Installation(server, typed)
        wrong = site.api(site.slug, "runs/2/predictions/?truth=harmful&predicted=harmless", method="GET")[
            "results"
        ][0]["item"]
        site.api(site.slug, f"runs/2/errors/{wrong}/causes/", {"name": typed("cause", "")})
        site.api(site.slug, "lexicon/entries/", {"expression": typed("word", "語"), "polarity": "negative"})
        site.projects = site.call("GET", "/api/projects/").json()
        yield site


def download(site, slug, address):
    response = site.call("GET", f"/api/projects/{slug}/{address}")
    assert re.fullmatch(
        r"attachment; filename\*?=(\"[\w.-]+\"|utf-8''[\w.%-]+)", response.headers["Content-Disposition"]
    )
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    return response.content


def shows_text(page):
    """Whether the page shows any of it. Fails unless all that it shows is text."""
    found = page.evaluate(PAGE)
    assert found["elements"] == 0, page.url
    assert TAG not in found["charts"], page.url
    assert not re.search(r"Q49|&lt;b z|\\<\$", found["text"]), page.url
    return MARKUP in found["text"]


def test_pages_and_charts_show_it_as_text(site, browser):
    errors, showing = [], set()
    with site.context(browser, locale="en-GB") as context:
        context.on("weberror", lambda error: errors.append(error.error.message))
        page = context.new_page()
        for names in walk(page, site.addresses):
            showing |= names if shows_text(page) else set()
    assert errors == []
    assert showing >= {"projects", "label", "browse", "dashboard", "run-items", "agreement", "import-preview"}


def test_wildcards_find_only_themselves(site):
    def found(wanted):
        return site.call("GET", f"/api/projects/{site.slug}/items/", params={"q": wanted}).json()["results"]

    assert found("s%_\\") and not found("s_%\\") and not found("Q%7")


@pytest.mark.parametrize("content", ["labels", "annotations"])
def test_spreadsheets_hold_no_formula(site, content):
    address = f"export/?content={content}&format="
    rows = list(map(json.loads, download(site, site.slug, address + "jsonl").splitlines()))
    assert all(row["text"].startswith("=") and row["text"].endswith(MARKUP + CONTROLS) for row in rows)
    table = csv.DictReader(
        io.StringIO(download(site, site.slug, address + "csv").decode("utf-8-sig"), newline="")
    )
    for guarded, row in zip(table, rows, strict=True):
        assert guarded["text"] == "'" + row["text"]
        assert not any(cell.startswith(("=", "-")) for cell in [*guarded, *guarded.values()])
    sheet = openpyxl.load_workbook(io.BytesIO(download(site, site.slug, address + "xlsx"))).active
    assert sheet.max_row == len(rows) + 1
    assert {cell.data_type for row in sheet.rows for cell in row} <= {"s", "n"}


def trained(site):
    return [project["slug"] for project in site.projects if project["item_count"]]


def test_reports_charts_and_tables_hold_it_as_text(site, browser):
    with browser.new_page() as page:
        for slug in trained(site):
            page.set_content(download(site, slug, "runs/1/files/report.html").decode())
            assert shows_text(page)
            for name in ("figures.csv", "predictions.csv"):
                rows = csv.reader(
                    io.StringIO(download(site, slug, f"runs/1/files/{name}").decode(), newline="")
                )
                assert not any(cell.startswith("=") for row in rows for cell in row)
    chart, markdown, latex = (
        download(site, site.slug, f"runs/1/files/{name}").decode()
        for name in ("roc.svg?label=harmful", "tables.md", "tables.tex")
    )
    assert MARKUP in "".join(ElementTree.fromstring(chart).itertext())
    assert r"\<b z=1\>Q{{7\*7}}" in markdown and r"\\\&lt;\$\|" in markdown
    assert r"\textless{}b z=1\textgreater{}Q\{\{7{*}7\}\}" in latex
    assert r"\%\_\textbackslash{}\&lt;\$\textbar{}" in latex
    assert not ACTIVE.search(chart + markdown + latex)


def test_a_data_sheet_holds_it_as_text(site):
    with ZipFile(io.BytesIO(download(site, site.slug, "export/dataset/?real_names=true"))) as archive:
        (sheet,) = (archive.read(name).decode() for name in archive.namelist() if name.endswith("README.md"))
    _, header, body = sheet.split("---\n", 2)
    assert MARKUP in yaml.safe_load(header)["pretty_name"]
    assert TAG not in re.sub(r"(?ms)^(`{3,}).*?^\1$", "", body) and MARKUP in body


def test_code_to_paste_holds_none_of_it(site, browser):
    with site.context(browser) as context:
        page = context.new_page()
        page.goto(f"/p/{site.slug}/filter/")
        code = "".join(page.locator("textarea[readonly], pre").all_text_contents())
    assert "curl " in code and "<b" not in code and "{{7" not in code


def test_commands_print_nothing_that_acts_on_a_terminal(site, tmp_path):
    path = tmp_path / f"{typed('file', '')}.jsonl"
    path.write_text(json.dumps({"text": "a", typed("column", ""): "b"}) + "\n{" + CONTROLS, encoding="utf-8")
    for command in (
        ["import", path, "--project", typed("project", "new")],
        ["agreement", "--project", site.slug],
        ["agreement", "--project", "missing"],
    ):
        done = subprocess.run(
            [*site.server.program, *command], env=site.server.environment, capture_output=True
        )
        printed = (done.stdout + done.stderr).decode()
        assert "7}}" in printed and not ACTIVE.search(printed)
