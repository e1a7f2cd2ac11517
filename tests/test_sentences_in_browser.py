import json
from collections import Counter

from playwright.sync_api import expect


def test_a_real_thread_is_labelled_by_sentence_retrained_and_reviewed(page, server, shared):
    thread = shared / "samples/threads/1409796283.dat"
    server.command("import", thread, "--project", "x", "--task", "sarcasm-slander")
    page.goto("/p/x/label/")
    page.click("dialog[open] button")
    text, key = page.locator("#text"), page.keyboard.press
    first, second = (
        "かれこれ2週間仕事の傍らＣ言語を勉強しているのだが",
        "こんなんやってて本当にゲームとか作れるようになるんかいな",
    )
    expect(text).to_have_text(first)
    expect(page.locator("#after")).to_have_text(second)

    key("c")
    for press in ("Home", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        key(press)
    expect(text).to_have_text("かれこれ")
    key("m")
    expect(text).to_have_text(first)
    key("r")
    expect(text).to_have_text("Cじゃ無謀")
    key("u")
    expect(text).to_have_text(first)
    key("1")
    key("2")
    expect(page.locator("#kinds")).to_contain_text("Blames by asking")
    key("1")
    expect(page.locator("#last")).to_contain_text("Sarcasm · Question")

    # Arbitrary labels: this checks the way from key to dashboard, not a model.
    for presses in ["1", "1", "3", "1", "25"] * 8:
        expect(page.locator("#card")).to_be_visible()
        for press in presses:
            key(press)
    expect(page.locator("#sending")).to_have_text("All saved")
    rows = [
        json.loads(line) for line in server.command("export", "--project", "x", "--labelled").splitlines()
    ]
    assert [(row["text"], row["label"], row["kind"]) for row in rows[:2]] == [
        (first, "none", None),
        (second, "sarcasm", "question"),
    ]
    assert Counter(row["label"] for row in rows) == {"none": 25, "sarcasm": 9, "slander": 8}
    assert all(row["post"][row["start"] : row["end"]] == row["text"] for row in rows)

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("button", name="Retrain").click()
    page.get_by_role("link", name="Review the errors").click(timeout=180_000)
    error = page.locator(".tested").first
    error.locator(".correction button[aria-pressed=false]:not(:has-text('Sarcasm'))").first.click()
    expect(error).to_contain_text("Changed to")
