from hypothesis import given
from hypothesis import strategies as st

from modeling.text.habits import compare_habits


def test_habits_are_shared_or_one_sided_with_their_counts():
    found = compare_habits(
        ["雨ですね。寒いけど、行くっす！", "晴れですね。帰るっす！"], "曇りですね。眠いけど、起きた。"
    )
    assert set(found.shared) == {("ending", "ですね。", 2, 1), ("comma", "けど、", 1, 1)}
    assert found.one_sided == [("ending", "っす！", 2, 0)]
    assert [piece.text for piece in found.questioned if piece.mark] == ["ですね。", "けど、"]


@given(st.text(alphabet="雨ですねけどまで、。！ｗ😀 \r\n", max_size=60))
def test_marking_leaves_the_text_as_it_was(text):
    assert "".join(piece.text for piece in compare_habits([text], text).questioned) == text
