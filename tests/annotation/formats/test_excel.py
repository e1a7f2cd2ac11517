import datetime
import io
import zipfile

import openpyxl
import pytest

from annotation.formats import limits
from annotation.messages import Refusal

from .files import load, texts


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_numbers_and_dates_read_as_they_look():
    when = datetime.datetime(2024, 1, 2, 3, 4, 5)
    rows = [[], [], [None, "ID", "本文", "日時", "点"], [None, 12.0, 888, when, 0.5]]
    _, [r], _ = load("a.xlsx", workbook(a=rows))
    assert (r.line, r.id, r.text, r.time, r.extra) == (4, "12", "888", "2024-01-02 03:04:05", {"点": "0.5"})


def test_sheets_of_posts_are_joined_and_others_listed():
    content = workbook(説明=[["この表について"]], 一月=[["本文"], ["あ"]], 空=[], 二月=[["本文"], ["い"]])
    _, records, bad = load("a.xlsx", content)
    assert [(r.sheet, r.text) for r in records] == [("一月", "あ"), ("二月", "い")]
    assert [row.sheet for row in bad] == ["説明"]
    assert texts("a.xlsx", content, sheet="二月") == ["い"]


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refusal, match="damaged"):
        load("a.xlsx", workbook(a=[["text"]])[:300])


def test_a_far_off_cell_is_refused_before_it_takes_the_memory():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ40000"] = "text", "x"
    book.save(file)
    with pytest.raises(Refusal, match="stray cells"):
        load("a.xlsx", file.getvalue())


def test_sizes_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * limits.MEGABYTE)
    with pytest.raises(Refusal, match="unpacks to more than 1 MB"):
        load("a.xlsx", file.getvalue())
    with pytest.raises(Refusal, match="larger than 1 MB"):
        load("a.txt", "a" * 2 * limits.MEGABYTE)
