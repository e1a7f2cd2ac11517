"""Makes a stored installation from invented text, in a folder named after this version.

python -m tests.stored.make

Make one for each release. Never make a released version's again: later versions must open it as it is.
"""

import gzip
import io
import json
import os
import shutil
import socket
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from tests.modeling.verification.writers import SMALL, write
from tests.stored.observing import ERASED, PASSWORD, TEXTS, Caller, observe, set_up

HERE = Path(__file__).resolve().parent
SENTENCES = {
    "none": "{}は親切だ。",
    "sarcasm": "さすが{}、遅刻の天才ですね。",
    "slander": "{}は無能なクズだ。",
}


def miwake(line):
    from django.core.management import call_command

    call_command(*line.split(), stdout=io.StringIO(), stderr=io.StringIO())


def imported(project, task, rows):
    Path(f"{project}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    miwake(f"import {project}.jsonl --project {project} --task {task}")


def label_forum(call):
    from annotation.models import Project, Role, User
    from annotation.people.tokens import create_token
    from tests.modeling.corpus import posts

    rows = [{"id": f"open{n}", "text": f"まだ誰も読んでいない投稿\t{n} \\ 🙂\n二行目"} for n in range(6)]
    rows += [
        {
            "id": n,
            "text": text,
            "label": label,
            "thread": n % 9,
            "author": f"poster{n % 7}",
            "mood": [n, None],
        }
        for n, (text, label) in enumerate(posts()[::2])
    ]
    imported("forum", "harmful", [*rows, ERASED])
    call("put", "forum/guidelines/", {"text": "人を傷つける投稿は**有害**です。"})
    call("patch", "forum/overlap/", {"annotations_per_item": 2})
    votes = {
        "a": ["harmful", "harmless", "harmless"],
        "b": ["harmless", "harmless", "harmful"],
        "注釈者": ["harmful"],
    }
    for name, labels in votes.items():
        user = User.objects.create_user(name)
        Project.objects.get().memberships.create(user=user, role=Role.ANNOTATOR)
        answers = [{"item": item, "label": label} for item, label in enumerate(labels, 1)]
        answers += [{"item": 2, "label": "harmful", "note": "考え直した"}, {"item": 4, "flagged": True}]
        Caller(create_token(user, name))("post", "forum/queue/", {"answers": answers, "closing": True})
    call("post", "forum/items/1/ruling/", {"label": "harmless"})
    call("put", "forum/gold/1/", {"practice": True, "explanation": "ただの報告です。"})
    call("post", "forum/erasures/", {"post": ERASED["id"], "confirm": True})
    for method in ("auto", "linear", "naive-bayes", "robinson"):
        miwake(f"train --project forum --method {method}")
    call("put", "forum/goal/", {"label": "harmful", "kind": "precision", "target": 0.8})


def filter_forum(call):
    token = call("post", "forum/filter/tokens/", {"name": "board"})["token"]
    posts = [
        {"id": n, "text": f"隣の席の人は{word}だよね"} for n, word in enumerate(["馬鹿", "クズ", "親切"])
    ]
    first, *_ = [Caller(token)("post", "forum/submissions/", post) for post in posts]
    call("post", f"forum/submissions/{first['submission']}/ruling/", {"action": "delete"})
    # No worker runs, and no ruling follows, so nothing is ever sent.
    call("put", "forum/filter/webhook/", {"url": "https://forum.invalid/rulings"})
    return token


def label_others(call):
    people = ["監督", "課長", "店員", "先生", "審判", "部長", "記者", "社長", "議員", "客"]
    rows = [{"text": form.format(who), "label": key} for key, form in SENTENCES.items() for who in people]
    imported("sentences", "sarcasm-slander", [*rows, {"text": "一つ目の文です。二つ目の文です。"}])
    for method in ("auto", "slander-svm"):
        miwake(f"train --project sentences --method {method}")
    imported(
        "pairs", "author-pair", [{"text": write(a, n), "author": a} for a in range(20) for n in range(4)]
    )
    call("post", "pairs/pairs/", {"count": 4, "references": 2})
    small = " ".join(f"--set {name}={value}" for name, value in SMALL.items())
    miwake(f"train --project pairs {small}")
    miwake(f"train --project pairs --method b-dif --set trees=10 {small}")
    imported(
        "authors", "attribution", [{"text": write(a, n), "author": a} for a in range(3) for n in range(12)]
    )
    miwake("train --project authors --set length=100")


def require_no_trace(content, traces):
    """Of the machine that made it, however deeply packed."""
    if content.startswith(b"\x1f\x8b"):
        require_no_trace(gzip.decompress(content), traces)
    elif is_zipfile(io.BytesIO(content)):
        with ZipFile(io.BytesIO(content)) as members:
            for name in members.namelist():
                require_no_trace(members.read(name), traces)
    else:
        assert not [trace for trace in traces if trace.encode() in content]


def make(scratch, target):
    from django.db import connection

    from annotation.management.base import prepare_database
    from annotation.models import User
    from annotation.people.tokens import create_token
    from miwake import load

    prepare_database()
    token = create_token(User.objects.create_superuser("owner", password=PASSWORD), "tests")
    call = Caller(token)
    label_forum(call)
    tokens = [token, filter_forum(call)]
    label_others(call)
    miwake("export_model --project forum -o model.miwake")
    miwake("backup backup.zip")
    connection.cursor().execute("VACUUM")
    connection.close()
    with ZipFile("data.zip", "w", ZIP_DEFLATED, compresslevel=9) as folder:
        for pattern in ("miwake.sqlite3", "secret/key", "files/**/*.*"):
            for path in sorted(Path("data").glob(pattern)):
                folder.write(path, path.relative_to("data"))
    scores = [load("model.miwake").score(text).scores for text in TEXTS]
    expected = {"tokens": tokens, "model": scores, "seen": observe(*tokens)}
    content = json.dumps(expected, ensure_ascii=False, indent=1).encode()
    Path("expected.json.gz").write_bytes(gzip.compress(content))
    traces = [
        scratch,
        str(HERE.parents[1]),
        sys.prefix,
        *[name for name in [socket.gethostname()] if len(name) > 5],
    ]
    target.mkdir(exist_ok=True)
    for name in ("data.zip", "backup.zip", "model.miwake", "expected.json.gz"):
        require_no_trace(Path(name).read_bytes(), traces)
        print(f"{shutil.copyfile(name, target / name)}: {Path(name).stat().st_size:,} bytes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in [
            each for each in os.environ if each.startswith(("MIWAKE_", "DATABASE_URL", "REDIS_URL"))
        ]:
            del os.environ[name]
        os.environ.update(MIWAKE_DATA_DIR=f"{scratch}/data", TZ="UTC")
        os.chdir(scratch)
        set_up()
        make(scratch, HERE / version("miwake"))
        os.chdir(HERE)
