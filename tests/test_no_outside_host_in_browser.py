import json
import socket
import subprocess
import sys
from urllib.parse import urlsplit

from playwright.sync_api import expect

from annotation.sample import POSTS
from tests.server import Server

# Python loads this into every process, from PYTHONPATH. It cannot see a C library's own sockets.
WATCHER = """
import json, os, sys

def note(**seen):
    with open(os.environ["WATCHED"], "a", encoding="utf-8") as log:
        log.write(json.dumps(seen) + "\\n")

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host:
        note(host=str(host))
        if host != "127.0.0.1":
            raise PermissionError(host)

note(command=sys.orig_argv)
sys.addaudithook(watch)
"""


def watching(folder):
    (folder / "sitecustomize.py").write_text(WATCHER, encoding="utf-8")
    return {"PYTHONPATH": str(folder), "WATCHED": str(folder / "watched")}


def seen(folder, kind):
    lines = map(json.loads, (folder / "watched").read_text(encoding="utf-8").splitlines())
    return [line[kind] for line in lines if kind in line]


def test_the_watcher_sees_a_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket; socket.socket().connect({listener.getsockname()})"
        subprocess.run([sys.executable, "-c", connect], env=watching(tmp_path), check=True)
    assert seen(tmp_path, "host") == ["127.0.0.1"]


def test_the_whole_loop_reaches_no_host_but_this_one(browser, tmp_path):
    asked = set()
    with (
        Server(tmp_path, **watching(tmp_path)) as server,
        browser.new_context(base_url=server.url, locale="en-GB") as context,
    ):
        context.on("request", lambda request: asked.add(urlsplit(request.url).hostname))
        context.set_default_timeout(120_000)
        page = context.new_page()
        server.sign_up(page)
        server.command("import", POSTS, "--project", "x", "--task", "harmful")
        page.goto("/p/x/dashboard/")
        page.click("#retrain-button")
        expect(page.locator("#macro-f1")).to_be_visible(timeout=300_000)
        page.wait_for_selector(".js-plotly-plot")
        assert json.loads(server.command("score", "--project", "x", input="今日は晴れ"))["label"]
        page.goto("/check/")
        page.fill("#draft", "お前は馬鹿だ。")
        expect(page.locator("#marked mark")).to_be_visible(timeout=120_000)
        for address in ("/p/x/label/", "/p/x/runs/1/items/", "/p/x/runs/1/suspects/", "/api/docs/"):
            assert page.goto(address).ok

    assert {"serve", "worker", "import", "score"} <= {
        word for each in seen(tmp_path, "command") for word in each
    }
    assert set(seen(tmp_path, "host")) | asked - {None} == {"127.0.0.1"}
