import subprocess
import sys
from argparse import Namespace

import pytest

from annotation.messages import Refusal
from modeling.methods import archive
from modeling.methods.registry import find_method
from modeling.methods.storage import VERSION, load_model


def test_parameters_are_read_from_text_or_json_and_the_rest_take_defaults():
    settled = find_method("linear").settle({"c": " 2 ", "balanced": False, "seed": "７"})
    assert settled == {"c": 2.0, "vectors": 1.5, "balanced": False, "seed": 7}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"c": "0"}, "c must be a number from 0.001 to 1000"),
        ({"c": "nan"}, "c must be a number"),
        ({"c": [1]}, "c must be a number"),
        ({"c": True}, "c must be a number"),
        ({"seed": 1.5}, "whole number"),
        ({"balanced": "maybe"}, "true or false"),
        ({"alpha": 1}, "no parameter “alpha”. It takes: c, vectors, balanced, seed"),
    ],
)
def test_a_bad_parameter_is_named(given, cause):
    with pytest.raises(Refusal, match=cause):
        find_method("linear").settle(given)


@pytest.mark.parametrize(("name", "kind"), [("svm", "post"), ("linear", "pair")])
def test_a_method_must_exist_and_suit_the_items(name, kind):
    with pytest.raises(Refusal, match=f"no method “{name}”"):
        find_method(name, kind)


def test_the_registry_imports_no_heavy_library():
    code = "import sys, modeling.methods.registry; print({'numpy', 'sklearn', 'fugashi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"not a model", "damaged"),
        (archive.write({"version": VERSION, "model": Namespace()}), "damaged"),
        (archive.write({"version": VERSION + 1, "model": None}), "another version"),
    ],
    ids=["not an archive", "unlisted class", "other version"],
)
def test_a_file_that_is_not_a_current_model_is_refused(tmp_path, content, cause):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        load_model(tmp_path / "model")
