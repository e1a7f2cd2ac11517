import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.folding import fold
from annotation.labelling.context import MAX_REPLIED_TO, anchors


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (">>12 それな", [12]),
        ("＞＞３－５", [3, 4, 5]),
        (">>1,4 >>1", [1, 4]),
        (">>1-999999999", [1, 2, 3, 4, 5]),
        ("3 > 2", []),
    ],
)
def test_anchors_name_posts(text, numbers):
    assert anchors(fold(text)) == numbers


@given(st.text(alphabet=">＞-,0159 あ", max_size=80))
def test_any_text_names_a_few_distinct_posts(text):
    numbers = anchors(fold(text))
    assert len(set(numbers)) == len(numbers) <= MAX_REPLIED_TO
