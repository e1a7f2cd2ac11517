import json

from playwright.sync_api import expect

from tests.modeling.corpus import posts

ERRORS = "/p/forum/runs/1/items/?outcome=wrong"
MISLABELLED = [
    ("😀\r\n隣の猫は馬鹿だよね", "harmless"),
    ("裏の犬はクズだ", "harmless"),
    ("池の鯉は親切だ", "harmful"),
]


def press_with_ime(page, code):
    page.locator(":focus").dispatch_event("keydown", {"key": "Process", "code": code, "keyCode": 229})


def test_errors_are_reviewed_by_keyboard_and_one_is_tried(page, server):
    rows = [json.dumps({"text": text, "label": label}) for text, label in posts() + MISLABELLED]
    (server.folder / "posts.jsonl").write_text("\n".join(rows), encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "forum", "--task", "harmful")
    server.command("train", "--project", "forum", "--method", "naive-bayes")
    page.goto(ERRORS + "&truth=harmless")
    current = page.locator(".tested.current")
    expect(page.locator(".tested")).to_have_count(2)
    expect(page.locator(".tested .post mark", has_text="馬鹿")).to_have_text("馬鹿")
    expect(page.locator(".similar summary").first).to_contain_text("Harmful")

    page.keyboard.press("j")
    # The second comes while the first is being saved.
    page.locator(":focus").evaluate(
        """row => ["Digit3", "Digit1"].forEach(code =>
            row.dispatchEvent(new KeyboardEvent("keydown", {key: "Process", code, bubbles: true})))"""
    )
    expect(current).to_contain_text("Changed to Harmful since the run")
    press_with_ime(page, "KeyJ")
    page.keyboard.press("c")
    expect(current).to_contain_text("Label confirmed")

    # While typing, 1, j and c are only letters.
    page.keyboard.press("r")
    page.keyboard.type("1 jocular\n")
    expect(page.locator("#causes")).to_contain_text("1 jocular 1")
    expect(current).to_contain_text("Label confirmed")
    page.keyboard.press("f")
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    page.keyboard.type("a joke?\n")
    expect(current.locator(".flag")).to_contain_text("a joke?")

    page.fill("#q", "馬鹿")
    page.keyboard.press("Enter")
    expect(page.locator(".tested")).to_have_count(1)
    assert page.url.endswith("?q=%E9%A6%AC%E9%B9%BF&truth=harmless&outcome=wrong")
    page.keyboard.press("j")
    page.keyboard.press("g")
    expect(page.locator("#text")).to_have_value("😀\n隣の猫は馬鹿だよね")
    expect(page.locator("#trial h2")).to_be_visible(timeout=180_000)
    page.fill("#text", "😀😀先生は無能")
    expect(page.locator("#trial .post mark", has_text="無能")).to_have_text("無能")
    expect(page.locator("#trial h2")).to_contain_text("Harmful")
    page.fill("#text", "先生は優秀")
    expect(page.locator("#trial h2")).to_contain_text("Harmless")
    page.go_back()
    expect(current).to_contain_text("馬鹿")
