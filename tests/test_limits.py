"""Each limit of docs/security.md, on a real server whose processes are short of memory and time."""

import io
import json
import sys
from contextlib import closing
from http.client import HTTPConnection
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pytest
import requests

from annotation.sample import POSTS
from tests.server import Server

KB, MB = 2**10, 2**20
CAPS = f'ulimit -d {2048 * KB}; ulimit -t 240; exec "$0" "$@"'
API = "/api/projects/forum/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    program = ["sh", "-c", CAPS, sys.executable, "-P", "-m", "config"]
    with Server(tmp_path_factory.mktemp("site"), program=program, OMP_NUM_THREADS="1") as server:
        server.researcher = server.session()
        server.command("import", POSTS, "--project", "forum", "--task", "harmful")
        server.annotator = server.session(server.invite(server.researcher, "forum"), "annotator")
        server.stranger = requests.Session()
        server.stranger.trust_env = False
        label = server.researcher.get(f"{server.url}{API}labels/").json()[0]["id"]
        server.researcher.put(f"{server.url}{API}labels/{label}/words/", json={"words": ["バカ"]})
        yield server


def post(site, who, address, **sent):
    return getattr(site, who).post(site.url + address, allow_redirects=False, timeout=240, **sent)


def padded(site, who, address, size, body="{}"):
    return post(
        site, who, address, data=body.encode().ljust(size), headers={"Content-Type": "application/json"}
    )


def preview(site, name, content):
    """What the import would say, as text."""
    response = post(
        site, "researcher", f"{API}imports/", data={"preview": True}, files={"file": (name, content)}
    )
    assert response.status_code in (200, 422)
    return json.dumps(response.json(), ensure_ascii=False)


def packed(members):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(piece.encode() for piece in pieces)
    return file.getvalue()


@pytest.mark.parametrize(
    ("who", "address", "size", "within", "past", "cause"),
    [
        ("stranger", "/sign-in/", 256 * KB, 403, 401, "before sending this much"),
        ("annotator", f"{API}queue/", 4 * MB, 200, 413, "up to 4 MB"),
        ("researcher", f"{API}queue/", 32 * MB, 200, 413, "up to 32 MB"),
    ],
)
def test_a_body_can_be_as_large_as_its_sender_is_trusted(site, who, address, size, within, past, cause):
    assert padded(site, who, address, size).status_code == within
    refused = padded(site, who, address, size + 1)
    assert refused.status_code == past and cause in refused.text


@pytest.mark.parametrize(("who", "status"), [("stranger", 401), ("annotator", 413)])
@pytest.mark.parametrize("address", [f"{API}imports/", "/p/forum/import/", "/nowhere"])
def test_an_upload_without_the_right_is_not_stored(site, who, address, status):
    def written():
        return psutil.Process(site.process.pid).io_counters().write_chars

    before = written()
    assert post(site, who, address, files={"file": ("a.txt", bytes(12 * MB))}).status_code == status
    assert written() - before < MB


@pytest.mark.parametrize(
    ("who", "headers", "sent", "status"),
    [
        ("stranger", {"Content-Length": 100 * MB, "Expect": "100-continue"}, b"", 401),
        ("stranger", {"Transfer-Encoding": "chunked"}, b"fffffff\r\n".ljust(256 * KB + 1), 401),
        ("researcher", {"Content-Length": 2000 * MB + 1}, b"", 413),
    ],
    ids=["asks first", "no length", "past the largest upload"],
)
def test_an_endless_body_is_not_waited_for(site, who, headers, sent, status):
    cookie = f"miwake_session={getattr(site, who).cookies.get('miwake_session')}"
    headers |= {"Cookie": cookie, "Content-Type": "multipart/form-data; boundary=x"}
    with closing(HTTPConnection(site.host, site.port, timeout=120)) as connection:
        connection.putrequest("POST", f"{API}imports/")
        for name, value in headers.items():
            connection.putheader(name, value)
        connection.endheaders(sent)
        assert connection.getresponse().status == status


def test_an_upload_has_up_to_a_hundred_files(site):
    def upload(count):
        return post(site, "researcher", "/p/forum/import/", files=[("files", ("a.txt", "a"))] * count)

    assert upload(100).status_code == 302
    assert "up to 100 files" in upload(101).text


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


# The limit, a file of a given measure, and the words that refuse it.
FILES = {
    "bytes": (
        200 * MB,
        lambda n: ("a.txt", ("a\n" + (" " * (MB - 1) + "\n") * 200)[:n]),
        "larger than 200 MB",
    ),
    "line": (10**7, lambda n: ("a.jsonl", '{"text": "a"}'.ljust(n)), "line is longer than 10000000"),
    "post": (200_000, lambda n: ("a.jsonl", lines({"text": "あ" * n})), "Longer than 200000"),
    "name": (200, lambda n: ("a.jsonl", lines({"text": "a", "thread": "t" * n})), "longer than 200"),
    "columns": (500, lambda n: ("a.csv", "text" + ",c" * (n - 1) + "\na" + ",1" * (n - 1)), "500 columns"),
    "nesting": (
        32,
        lambda n: ("a.jsonl", '{"text": "a", "x": ' + "[" * (n - 1) + "]" * (n - 1) + "}"),
        "32 lev",
    ),
    "value": (10**7, lambda n: ("a.json", "[" + '{"text": "a"'.ljust(n - 1) + "}]"), "longer than 10000000"),
    "members": (
        1000,
        lambda n: ("a.zip", packed({f"{at}.csv": ["id,text,label,Comments\n1,a,,\n"] for at in range(n)})),
        "only doccano's exports",
    ),
}


@pytest.mark.parametrize("measure", FILES)
def test_the_largest_file_is_read_and_the_next_refused(site, measure):
    limit, make, cause = FILES[measure]
    assert json.loads(preview(site, *make(limit)))["new"] == 1
    assert cause in preview(site, *make(limit + 1))


def workbook(table):
    return {
        "mimetype": ["application/vnd.oasis.opendocument.spreadsheet"],
        "META-INF/manifest.xml": ["<manifest:manifest/>"],
        "content.xml": ['<table:table table:name="a">', *table, "</table:table>"],
    }


def repeated(text, rows=1, columns=1):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="string" '
        f'table:number-columns-repeated="{columns}"><text:p>{text}</text:p></table:table-cell></table:table-row>'
    )


def test_an_archive_unpacks_to_500_mb(site):
    book, blank = workbook([repeated("text"), repeated("a")]), [" " * MB]
    assert json.loads(preview(site, "a.ods", packed(book | {"picture": blank * 499})))["new"] == 1
    past = packed(book | {"picture": blank * 500})
    assert "more than 500 MB" in preview(site, "a.ods", past)
    assert "more than 500 MB" in preview(site, "a.zip", past)


def test_a_small_workbook_that_would_fill_the_memory_is_refused(site):
    content = packed(workbook([repeated("a" * 10_000, rows=100_000, columns=400)]))
    assert len(content) < KB
    assert "more than 500 MB" in preview(site, "a.ods", content)


@pytest.mark.parametrize(
    ("address", "limit", "make", "status", "cause"),
    [
        ("score/", 1000, lambda n: {"texts": ["a"] * n}, 422, "1000 texts"),
        ("score/", 10**6, lambda n: {"text": "あ" * n}, 422, "1000000 characters"),
        ("submissions/", 1000, lambda n: {"posts": [{"id": i, "text": "a"} for i in range(n)]}, 422, "1000"),
        ("queue/", 100, lambda n: {"answers": [{"item": 1, "note": "😀" * 2000}] * n}, 400, "100 elements"),
    ],
)
def test_the_largest_batch_is_taken_and_the_next_refused(site, address, limit, make, status, cause):
    who = "annotator" if address == "queue/" else "researcher"
    assert post(site, who, API + address, json=make(limit)).status_code == 200
    refused = post(site, who, API + address, json=make(limit + 1))
    assert refused.status_code == status and cause in refused.text


def test_a_scoring_token_is_held_to_its_size_and_rate(site):
    secret = site.command("token", "--project", "forum", "--limit", 1).strip()
    site.forum = requests.Session()
    site.forum.trust_env, site.forum.headers = False, {"Authorization": f"Bearer {secret}"}
    many = json.dumps({"texts": ["a"] * 100})
    assert "up to 16 MB" in padded(site, "researcher", f"{API}score/", 16 * MB + 1, many).text
    assert padded(site, "forum", f"{API}score/", 16 * MB, many).status_code == 200
    assert padded(site, "forum", f"{API}score/", 0, many).status_code == 429


@pytest.mark.parametrize(
    "body", ["[" * MB, '{"answers": [' + "{}," * (MB // 3) + "{}]}"], ids=["deep", "wide"]
)
def test_json_built_to_be_costly_is_refused(site, body):
    assert padded(site, "annotator", f"{API}queue/", 0, body).status_code == 400
