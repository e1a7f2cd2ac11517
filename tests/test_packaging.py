import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.conftest import missing
from tests.server import Server, eventually

ROOT = Path(__file__).parents[1]


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_from_a_folder_with_someone_elses_config(tmp_path, source):
    if source == "git" and not (shutil.which("git") and (ROOT / ".git").exists()):
        missing("this is not a git checkout")
    home = tmp_path / "venv"
    venv.create(home)
    # The dependencies are borrowed; the editable install that points at the checkout is not.
    packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    if source == "wheel":
        run(
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "-q",
            "--no-deps",
            "--no-build-isolation",
            "-w",
            tmp_path,
            ROOT,
        )
    target = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(home / "bin/python", "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "-I", target)
    (tmp_path / "config.py").write_text("raise SystemExit('the wrong config')", encoding="utf-8")

    with Server(tmp_path, program=[str(home / "bin/miwake")]) as server:
        session = server.session()
        assert "サンプルを開く" in session.get(server.url, headers={"Accept-Language": "ja"}).text
        assert session.get(f"{server.url}/static/annotation/label.js").ok
        assert session.post(f"{server.url}/sample/").ok
        assert eventually(lambda: session.get(f"{server.url}/api/projects/sample/runs/1/").ok)
