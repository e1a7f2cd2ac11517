from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.sarcasm_kinds import KINDS
from modeling.runs.training import train_now
from modeling.sarcasm.draft_advice import ADVICE
from modeling.sarcasm.drafts import Checker
from tests.modeling.corpus import ENDINGS, OPENINGS, add_posts

SARCASTIC = "対応が最悪でした。さすが一流ホテルですね。"
# None of these is on the list of insults, and no pattern has them.
WORDS = {
    "none": ["親切", "素敵", "さすが名人"],
    "slander": ["大根", "案山子", "昼行灯"],
    "sarcasm": ["殿様", "貴族", "大先生"],
}


def labels(draft, project=None):
    return [sentence.label for sentence in Checker.of(project).check(draft)]


def train(project, *keys):
    parts = [(key, *rest) for key in keys for rest in product(OPENINGS, WORDS[key], ENDINGS)]
    add_posts(project, [("".join(words), key) for key, *words in parts])
    return train_now(project, "linear")


def test_sarcasm_comes_with_its_kind_its_pattern_and_the_negative_word_before_it():
    complaint, sarcasm = Checker.of(None).check(SARCASTIC)
    assert (complaint.label, complaint.kind, complaint.reasons, complaint.advice) == ("none", None, [], None)
    assert (sarcasm.label, sarcasm.kind) == ("sarcasm", "exaggeration")
    assert [(cue.type, cue.text, cue.start) for cue in sarcasm.reasons] == [
        ("pattern", "さすが", 9),
        ("negative", "最悪", 3),
    ]


def test_the_same_praise_after_good_news_is_not_marked():
    assert labels("対応が丁寧でした。さすが一流ホテルですね。") == ["none", "none"]


def test_sarcasm_outranks_slander_and_still_names_the_insult():
    sentence = Checker.of(None).check("対応が最悪でした。さすが無能ですね。")[1]
    assert (sentence.label, sentence.reasons[-1].type, sentence.reasons[-1].text) == (
        "sarcasm",
        "insult",
        "無能",
    )


def test_slander_and_every_kind_have_advice():
    assert set(ADVICE) == {"slander", *KINDS}


@given(
    st.lists(st.sampled_from(["😀", "👨‍👩‍👧", "\r\n", " ", "𠮷", "ｶﾞ", "㍿", "。", "お前は馬鹿だ", SARCASTIC]))
)
def test_every_place_points_at_its_text(pieces):
    draft = "".join(pieces)
    for sentence in Checker.of(None).check(draft):
        for each in (sentence, *sentence.reasons):
            assert draft[each.start : each.end] == each.text


def test_a_project_without_a_model_uses_its_lexicon_and_patterns(project):
    draft = "部屋が紫色でした。さすが一流ホテルですね。"
    assert labels(draft, project) == ["none", "none"]
    project.lexicon_entries.create(expression="紫色", polarity=-1)
    assert labels(draft, project) == ["none", "sarcasm"]
    project.patterns.create(name="exaggeration-1", enabled=False)
    assert labels(draft, project) == ["none", "none"]


def test_a_model_that_never_saw_sarcasm_adds_to_the_patterns_and_insults(project):
    train(project, "none", "slander")
    *others, learnt = Checker.of(project).check(
        SARCASTIC + "素敵な親切だと思うが死ね。新しい先生は案山子だよね"
    )
    assert [sentence.label for sentence in others[1:]] == ["sarcasm", "slander"]
    assert (learnt.label, learnt.reasons[0].type, learnt.reasons[0].text) == ("slander", "model", "案山子")
    assert labels("", project) == []


def test_a_model_that_knows_sarcasm_decides_it(project):
    train(project, *WORDS)
    sincere = "対応が最悪でした。新しい先生はさすが名人だと思う"
    assert (labels(sincere)[1], labels(sincere, project)[1]) == ("sarcasm", "none")
    [learnt] = Checker.of(project).check("新しい先生は殿様だよね")
    assert (learnt.label, learnt.kind, learnt.reasons[0].text) == ("sarcasm", "other", "殿様")


@pytest.mark.parametrize("draft", ["", " \r\n", "。。。"])
def test_a_draft_without_words_has_no_sentences(draft):
    assert labels(draft) == []
