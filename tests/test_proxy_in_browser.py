import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect

from annotation.people.throttling import OF_A_NAME_FROM_A_SOURCE
from tests.conftest import missing
from tests.server import PASSWORD, USERNAME, Server, eventually, free_port

CLAIMED = [f"127.0.1.{number}" for number in range(OF_A_NAME_FROM_A_SOURCE + 1)]
# Caddy keeps to loopback, and signs the certificate itself.
ON_LOOPBACK = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
}
"""


@pytest.fixture
def behind(tmp_path):
    # Chromium takes any name under .localhost for loopback.
    public = f"https://miwake.localhost:{free_port()}"
    with Server(tmp_path, MIWAKE_URL=public) as server:
        server.public = public
        yield server


@contextmanager
def documented_caddy(server):
    if not (program := shutil.which("caddy")):
        missing("Caddy is not on PATH")
    manual = (Path(__file__).parents[1] / "docs/deploying.md").read_text(encoding="utf-8")
    site = re.search(r"```caddyfile\n(.*?)```", manual, re.DOTALL)[1]
    site = site.replace(":8000", f":{server.port}").replace("miwake.example.org", server.public)
    (server.folder / "Caddyfile").write_text(ON_LOOPBACK + site, encoding="utf-8")

    def has_certificate():
        assert caddy.poll() is None
        unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
        with (
            suppress(OSError),
            socket.create_connection(("127.0.0.1", int(server.public.rpartition(":")[2]))) as plain,
            unchecked.wrap_socket(plain, server_hostname="miwake.localhost"),
        ):
            return True

    with subprocess.Popen([program, "run"], cwd=server.folder, env={"HOME": str(server.folder)}) as caddy:
        try:
            eventually(has_certificate)
            yield
        finally:
            caddy.kill()


def test_someone_signs_in_and_labels_through_the_documented_proxy(browser, behind):
    (behind.folder / "posts.txt").write_text("一つ目\n二つ目\n", encoding="utf-8")
    behind.command("import", "posts.txt", "--project", "x", "--task", "harmful")
    with (
        documented_caddy(behind),
        browser.new_context(base_url=behind.public, locale="en-GB", ignore_https_errors=True) as context,
    ):
        context.set_default_timeout(120_000)
        page = context.new_page()
        assert behind.first_link.startswith(f"{behind.public}/join/")
        behind.sign_up(page)
        context.clear_cookies()
        assert page.goto("/p/x/label/").headers["strict-transport-security"] == "max-age=31536000"
        page.fill("[name=username]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        page.click("main button.primary")
        expect(page.locator("#content-notice")).to_be_visible()
        page.keyboard.press("Escape")
        page.locator("#labels button", has_text="Harmless").click()
        eventually(lambda: '"harmless"' in behind.command("export", "--project", "x"))

        assert {cookie["secure"] for cookie in context.cookies()} == {True}
        page.goto("/p/x/settings/members/")
        page.get_by_role("button", name=re.compile("link")).first.click()
        expect(page.locator("[value*='/join/']")).to_have_value(re.compile(f"^{behind.public}/join/"))


def send(server, origin, path, fields, forwarded_for="127.0.0.1"):
    token = "a" * 32
    answer = requests.post(
        server.url + path,
        fields | {"csrfmiddlewaretoken": token},
        headers={"Origin": origin, "X-Forwarded-Proto": "https", "X-Forwarded-For": forwarded_for},
        cookies={"miwake_csrf": token},
        allow_redirects=False,
    )
    assert answer.status_code != 403
    return answer


def throttled(server, origin, chains):
    """For each X-Forwarded-For, whether a guess at the first account's password was refused."""
    account = {"username": USERNAME, "password1": PASSWORD, "password2": PASSWORD}
    assert send(server, origin, urlsplit(server.first_link).path, account).status_code == 302
    guess = {"username": USERNAME, "password": "wrong"}
    return ["Too many failed" in send(server, origin, "/sign-in/", guess, chain).text for chain in chains]


def test_the_throttle_counts_the_client_that_the_proxy_names(behind):
    chains = [f"{claimed}, 127.0.0.7" for claimed in CLAIMED] + ["127.0.0.8"]
    assert throttled(behind, behind.public, chains)[-3:] == [False, True, False]


def test_without_a_proxy_forwarded_headers_are_not_believed(server):
    assert throttled(server, server.url, CLAIMED)[-2:] == [False, True]


def test_the_deployment_check_passes_and_plain_http_gets_only_the_health_check(behind):
    assert "no issues" in behind.command("check", "--deploy", "--fail-level", "WARNING")
    assert requests.get(f"{behind.url}/healthz", allow_redirects=False).status_code == 200
    assert requests.get(f"{behind.url}/a", allow_redirects=False).headers["Location"] == f"{behind.public}/a"
    strange = {"Host": "other.localhost", "X-Forwarded-Proto": "https"}
    assert requests.get(f"{behind.url}/sign-in/", headers=strange).status_code == 400
