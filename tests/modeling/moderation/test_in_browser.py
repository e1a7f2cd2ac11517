from playwright.sync_api import expect

from tests.server import eventually


def open_filter(page, task, key, texts, **exposure):
    """Returns a way to call the project's API."""
    csrf = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "miwake_csrf")

    def call(method, address, **body):
        response = page.request.fetch(
            "/api/" + address, method=method, data=body or None, headers={"X-CSRFToken": csrf}
        )
        assert response.ok, response.text()
        return response.json()

    call("POST", "projects/", name=task, task=task)
    label = next(each for each in call("GET", f"projects/{task}/labels/") if each["key"] == key)
    call("PUT", f"projects/{task}/labels/{label['id']}/words/", words=["バカ"])
    call(
        "POST",
        f"projects/{task}/submissions/",
        posts=[{"id": n, "text": text} for n, text in enumerate(texts)],
    )
    if exposure:
        call("PATCH", "account/exposure/", **exposure)
    page.goto(f"/p/{task}/review/")

    def rulings(count):
        events = eventually(
            lambda: (found := call("GET", f"projects/{task}/rulings/")["events"])[count - 1 :] and found
        )
        return [event["data"] for event in events]

    return rulings


def test_a_moderator_rules_by_keyboard_and_is_spared_what_they_chose(page):
    rulings = open_filter(
        page, "harmful", "harmful", ["バカうまい", "お前はバカだ", "バカ売れ中、今すぐ購入"]
    )
    expect(page.locator("#case mark")).to_have_text("バカ")
    for key in "ddurr":
        page.keyboard.press(key)
    expect(page.locator("#finished")).to_be_visible()
    for key in "u2d":
        page.keyboard.press(key)
    assert [(each["id"], each["action"], each["label"]) for each in rulings(7)] == [
        ("0", "delete", "harmful"),
        ("1", "delete", "harmful"),
        ("1", None, None),
        ("1", "restore", "harmless"),
        ("2", "restore", "harmless"),
        ("2", None, None),
        ("2", "delete", "harmless"),
    ]
    page.goto("/p/harmful/filter/monitor/")
    expect(page.locator(".chart.drawn")).to_have_count(6)

    rulings = open_filter(
        page,
        "sarcasm-slander",
        "slander",
        ["さすが天才だね。お前はバカだ。また明日。"],
        blur="likely",
        masked_words=["バカ"],
    )
    expect(page.locator("#case .post.blurred")).to_be_visible()
    page.keyboard.press("r")
    page.keyboard.press("Space")
    expect(page.locator("#case .post:not(.blurred)")).to_contain_text("お前は●●だ")
    for key in ("ArrowDown", "2", "d"):
        page.keyboard.press(key)
    expect(page.locator("#last")).to_contain_text("(text hidden)")
    assert [(each["start"], each["label"]) for each in rulings(1)[0]["sentences"]] == [
        (0, "sarcasm"),
        (8, "slander"),
    ]
