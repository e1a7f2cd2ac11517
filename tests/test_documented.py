import re
from importlib.metadata import version
from pathlib import Path

from tests.server import Server

ROOT = Path(__file__).parents[1]
PACKAGES = ("annotation", "config", "modeling")
RUNNING = (ROOT / "docs/running.md").read_text(encoding="utf-8")


def test_the_program_lists_the_documented_commands_and_gives_its_own_version(tmp_path):
    program = Server(tmp_path, DATABASE_URL="")
    listed = re.findall(r"^  (\w+) +[A-Z]", program.command("--help"), re.MULTILINE)
    assert set(listed) == set(re.findall(r"`miwake (\w+)", RUNNING.partition("## Commands")[2]))
    assert program.command("--version") == f"Miwake {version('miwake')}\n"


def test_the_documented_settings_are_those_that_are_read():
    source = "".join(
        path.read_text(encoding="utf-8") for name in PACKAGES for path in (ROOT / name).rglob("*.py")
    )
    read = set(re.findall(r'(?:environ\.get\(|getenv\(|environ\[)"(\w+)"(?!\] =)', source))
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", RUNNING, re.MULTILINE)) == read


def test_the_variables_of_the_compose_file_are_documented():
    used = re.findall(r"\$\{(\w+)", (ROOT / "docker-compose.yml").read_text(encoding="utf-8"))
    deploying = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", deploying, re.MULTILINE)) == set(used)
