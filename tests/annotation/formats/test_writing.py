import csv
import io

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from annotation.formats.writing import WRITERS
from annotation.messages import Refusal

from .files import load

COLUMNS = ["id", "text", "label", "=extra"]
FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", " =1", "＝1", "{=1}"]
tricky = st.sampled_from(
    [*"'\"=-,;\t\r\n \u2028\x01\ufeff", "_x0041_", "_x000D", "<r>", "</r>", "text", "😀"]
)
strings = st.lists(tricky | st.characters(codec="utf-8", min_codepoint=1)).map("".join).filter(str.strip)


def written(format_, texts):
    rows = [{"id": f"00{n}", "text": text, "label": None, "=extra": text} for n, text in enumerate(texts)]
    return b"".join(WRITERS[format_].write(COLUMNS, rows))


@pytest.mark.parametrize("format_", WRITERS)
@given(texts=st.lists(strings, min_size=1, max_size=4))
@example(texts=[*FORMULAS, "'=1", "''", "<r>a</r>", "a\r\nb\r", "_x0041_x0042_", "_x000D\r", "\uffff", "1.0"])
def test_every_export_imports_back_unchanged(format_, texts):
    _, records, bad = load(f"a.{format_}", written(format_, texts))
    assert bad == []
    assert [(r.id, r.text, r.label, r.extra) for r in records] == [
        (f"00{n}", text, "", {"=extra": text}) for n, text in enumerate(texts)
    ]


def test_csv_has_the_mark_that_excel_needs_and_no_formula():
    content = written("csv", FORMULAS)
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(content.decode())) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_excel_cells_are_strings():
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", FORMULAS))).active
    assert [(cell.data_type, cell.value) for cell in sheet["B"][1:]] == [("s", text) for text in FORMULAS]


def test_a_post_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(Refusal, match="Post 000 is longer"):
        written("xlsx", ["😀" * 16_384])
