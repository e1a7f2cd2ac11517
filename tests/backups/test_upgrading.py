import shutil

import pytest

from tests.backups.installations import LATER, ROOT, Installation


@pytest.fixture
def installation(tmp_path):
    return Installation.stored(tmp_path, PYTHONPATH=str(ROOT))


def test_the_copy_from_before_an_upgrade_is_the_way_back(installation):
    done = installation.run("account", LATER)
    (copy,) = (installation.data / "before-upgrade").iterdir()
    assert str(copy) in done.stderr and copy.stat().st_mode & 0o777 == 0o600
    assert "newer Miwake" in installation.refusal("account")
    shutil.copy(copy, installation.data / "miwake.sqlite3")
    assert "owner" in installation.command("account")


def test_three_copies_are_kept_and_a_failing_upgrade_pushes_out_no_more(installation):
    installation.command("account")
    shutil.rmtree(folder := installation.data / "before-upgrade", ignore_errors=True)
    folder.mkdir()
    earlier = [folder / f"miwake-200{number}0101T000000Z-m{number}.sqlite3" for number in range(3)]
    for path in earlier:
        path.touch()
    for _ in range(2):
        assert installation.run("account", LATER, MIGRATION_FAILS="yes").returncode
        assert sorted(folder.iterdir())[:-1] == earlier[1:]


def test_nothing_is_upgraded_if_no_copy_can_be_kept(installation):
    (installation.data / "before-upgrade").write_text("not a folder")
    assert "not upgraded" in installation.refusal("account", LATER)
    assert installation.sql("SELECT name FROM django_migrations WHERE app = 'later'") == []


def test_an_erasure_reaches_the_copies(installation):
    installation.command("erase", "--project", "forum", "--post", "open5", "--confirm", LATER)
    assert list((installation.data / "before-upgrade").iterdir()) == []
