import re
import signal
import socket
import subprocess

import psutil
import pytest

from annotation.sample import POSTS
from config.data_folder import secret_key
from tests.server import Server, eventually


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
        command = [*server.program, "serve", "--port", str(server.port)]
        done = subprocess.run(command, env=server.environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert re.fullmatch(rf".*Cannot listen on 127.0.0.1:{server.port}.*\n", done.stderr)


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


def test_each_installation_has_a_private_key_of_its_own(tmp_path):
    folders = [tmp_path / "one", tmp_path / "other"]
    for folder in folders:
        folder.mkdir()
    assert secret_key(folders[0]) == secret_key(folders[0]) != secret_key(folders[1])
    assert (folders[0] / "secret").stat().st_mode & 0o077 == 0
