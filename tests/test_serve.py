import os
import signal
import socket
import subprocess
from contextlib import suppress

import psutil
import pytest

from annotation.sample import POSTS
from config.data_folder import make_private, secret_key
from tests.server import Server, eventually, free_port


def worker_of(server):
    return eventually(psutil.Process(server.process.pid).children)[0]


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_worker_ends_with_the_server(server, how):
    session = server.session()
    eventually(lambda: session.get(f"{server.url}/healthz").json()["worker"])
    worker = worker_of(server)
    server.process.send_signal(how)
    assert eventually(lambda: gone(worker))


def test_a_killed_workers_run_is_picked_up_again(server):
    server.command("import", POSTS, "--project", "x")
    session, project = server.session(), f"{server.url}/api/projects/x"
    job = f"{project}/jobs/{session.post(f'{project}/runs/', json={}).json()['id']}/"
    eventually(lambda: session.get(job).json()["state"] == "running")
    worker_of(server).kill()
    assert (
        eventually(lambda: session.get(job).json()["finished"] and session.get(job).json())["state"] == "done"
    )
    assert session.get(f"{project}/runs/1/").ok
    assert not session.get(f"{project}/runs/2/").ok


def test_a_port_in_use_is_named_in_one_line(tmp_path):
    server = Server(tmp_path)
    with socket.create_server(("127.0.0.1", server.port)):
        assert f"Cannot listen on 127.0.0.1:{server.port}" in refusal(server, "serve", "--port", server.port)


def test_with_host_an_invitation_works_at_that_address(tmp_path):
    try:
        server = Server(tmp_path, host="127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")
    with server:
        session = server.session()
        session.post(f"{server.url}/api/projects/", json={"name": "x"})
        link = server.invite(session, "x")
        assert link.startswith("http://127.0.0.2:")
        session.cookies.clear()
        assert "You are invited to “x”" in session.get(link).text


def refusal(server, *arguments, **environment):
    """The one line that a command fails with."""
    done = subprocess.run(
        [*server.program, *map(str, arguments)],
        env=server.environment | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_second_server_on_one_sqlite_folder_names_the_first(tmp_path):
    with Server(tmp_path, DATABASE_URL="", REDIS_URL="") as first:
        said = refusal(first, "serve", "--port", free_port())
        assert f"{tmp_path / 'data'} at {first.url} (process {first.process.pid})" in said
        assert first.session().get(f"{first.url}/api/projects/").ok
        first.process.kill()
        first.process.communicate()
        first.start()


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="for the pass on PostgreSQL")
def test_two_servers_on_postgresql_share_their_sessions(server):
    session, second = server.session(), Server(server.folder, DATABASE_URL="")
    second.environment, second.first_link = server.environment, server.first_link
    with second:
        assert session.get(f"{second.url}/api/projects/").ok


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/x"),
        ("DATABASE_URL", "postgres://me:hunter2/3@127.0.0.1/x"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1/first"),
        ("MIWAKE_URL", "localhost"),
        ("MIWAKE_URL", "https://localhost/miwake/"),
        ("MIWAKE_STORE", '{"BACKEND": "no.such.Storage"}'),
        ("MIWAKE_STORE", f"{__file__}/store"),
        ("MIWAKE_DATA_DIR", f"{__file__}/data"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(tmp_path, variable, value):
    said = refusal(Server(tmp_path, DATABASE_URL=""), "account", **{variable: value})
    assert variable in said
    assert "hunter2" not in said


def open_to_others(folder):
    found = []
    for path in [folder, *folder.rglob("*")]:
        with suppress(FileNotFoundError):
            found += [path.name] if path.stat().st_mode & 0o077 else []
    return found


def test_everything_in_the_data_folder_is_private_even_if_it_was_not(tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    data.chmod(0o755)
    with Server(tmp_path) as server:
        server.command("import", POSTS, "--project", "x")
        session = server.session()
        queued = session.post(f"{server.url}/api/projects/x/runs/", json={"method": "naive-bayes"})
        server.finish(session, "x", queued)
        assert list(data.rglob("*.zip"))
        assert open_to_others(data) == []
    for path in [data, *data.rglob("*")]:
        path.chmod(path.stat().st_mode | 0o055)
    server.command("account")
    assert open_to_others(data) == []


def test_a_folder_that_holds_other_things_keeps_their_modes(tmp_path):
    for name in ("thesis.tex", "miwake.sqlite3"):
        (tmp_path / name).touch()
        (tmp_path / name).chmod(0o644)
    tmp_path.chmod(0o755)
    make_private(tmp_path)
    assert open_to_others(tmp_path) == [tmp_path.name, "thesis.tex"]


def test_the_server_starts_without_its_libraries_and_loads_them_unasked(tmp_path):
    started = "import config.management.commands.serve, config.urls, sys; print('numpy' in sys.modules)"
    with Server(tmp_path) as server:
        assert server.command("shell", "--no-imports", "-c", started) == "False\n"
        mapped = psutil.Process(server.process.pid).memory_maps
        eventually(lambda: any("scipy/sparse" in each.path for each in mapped()))
        assert not any("sklearn" in each.path for each in mapped())
        server.command("import", POSTS, "--project", "x")
        server.command("token", "--project", "x")
        eventually(lambda: any("sklearn" in each.path for each in mapped()))


def test_each_installation_has_a_private_key_of_its_own(tmp_path):
    folders = [tmp_path / "one", tmp_path / "other"]
    for folder in folders:
        folder.mkdir()
    assert secret_key(folders[0]) == secret_key(folders[0]) != secret_key(folders[1])
    assert (folders[0] / "secret").stat().st_mode & 0o077 == 0
