import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from config.cli import route
from tests.server import Server


def test_check_reads_standard_input_and_prints_one_object_a_sentence(tmp_path):
    output = Server(tmp_path).command(
        "check", input="\ufeff対応が最悪でした。さすが一流ですね。\nお前は馬鹿だ"
    )
    rows = [json.loads(line) for line in output.splitlines()]
    assert rows[0] == {"text": "対応が最悪でした。", "label": "none", "kind": None, "reasons": []}
    assert [(row["label"], row["kind"]) for row in rows[1:]] == [
        ("sarcasm", "exaggeration"),
        ("slander", None),
    ]


def test_check_reads_a_file_with_a_projects_lexicon(project, tmp_path):
    project.lexicon_entries.create(expression="馬鹿", polarity=0)
    (tmp_path / "draft").write_bytes("お前は馬鹿だ\r\n死ね".encode())
    output = StringIO()
    call_command(*route(["check", str(tmp_path / "draft"), "--project", "forum"]), stdout=output)
    kind, rude = map(json.loads, output.getvalue().splitlines())
    assert (kind["label"], rude["label"], rude["reasons"][0]["start"]) == ("none", "slander", 8)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("馬鹿".encode("cp932"), "UTF-8"), (b"a" * 20_001, "20,000")],
    ids=["Shift_JIS", "too long"],
)
def test_a_bad_file_is_refused_with_the_cause(db, tmp_path, content, cause):
    (tmp_path / "draft").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("check_draft", str(tmp_path / "draft"))


@pytest.mark.parametrize("option", ["--deploy", "--database=default", "--tag=urls", "-turls", "--list-tags"])
def test_djangos_options_reach_djangos_check(option):
    assert route(["check", option]) == ["check", option]


def test_django_still_finds_its_own_check():
    output = StringIO()
    call_command("check", tags=["models"], stdout=output)
    assert "System check identified no issues" in output.getvalue()
