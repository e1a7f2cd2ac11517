"""A change that is meant to alter what is seen here belongs in the changelog, and in `observing`."""

import gzip
import json
import subprocess
import sys

import pytest

from miwake import load
from tests.backups.installations import POSTGRESQL, ROOT, STORED, Installation
from tests.stored.observing import TEXTS

pytestmark = pytest.mark.parametrize("version", STORED, ids=lambda path: path.name)


def recorded(version):
    return json.loads(gzip.decompress((version / "expected.json.gz").read_bytes()))


def assert_holds(seen, expected, where=""):
    """A later version may add fields."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in seen, where
            assert_holds(seen[key], value, f"{where} > {key}")
    elif isinstance(expected, list):
        assert len(seen) == len(expected), where
        for at, pair in enumerate(zip(seen, expected, strict=True)):
            assert_holds(*pair, f"{where} > {at}")
    else:
        assert seen == (pytest.approx(expected, abs=1e-3) if isinstance(expected, float) else expected), where


def assert_whole(installation, version):
    expected = recorded(version)
    command = [sys.executable, "-m", "tests.stored.observing", *expected["tokens"]]
    seen = subprocess.check_output(command, env=installation.environment, cwd=ROOT)
    assert_holds(json.loads(seen), expected["seen"])


def test_the_data_folder_opens_whole(version, tmp_path):
    installation = Installation.stored(tmp_path / "sqlite", version)
    if POSTGRESQL:
        installation.command("backup", tmp_path / "moved.zip")
        installation = Installation(tmp_path / "postgresql")
        installation.command("restore", tmp_path / "moved.zip")
    assert_whole(installation, version)


def test_the_backup_restores_whole(version, tmp_path):
    installation = Installation(tmp_path / "first")
    installation.command("restore", version / "backup.zip")
    if POSTGRESQL:
        installation.command("backup", tmp_path / "moved.zip")
        installation = Installation(tmp_path / "sqlite", "")
        installation.command("restore", tmp_path / "moved.zip")
    assert_whole(installation, version)


def test_the_model_file_scores_as_it_did(version):
    model = load(version / "model.miwake")
    assert_holds([model.score(text).scores for text in TEXTS], recorded(version)["model"])
