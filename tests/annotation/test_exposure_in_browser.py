import json

import pytest
from playwright.sync_api import expect

POSTS = ["お前はﾊﾞｶだ😀", "二番目の投稿", "三番目の投稿", "四番目の投稿"]


def django(server, code):
    return server.command("shell", "--no-imports", "-c", f"from annotation.models import *\n{code}")


@pytest.fixture
def forum(server):
    posts = server.folder / "posts.txt"
    posts.write_text("\n".join(POSTS), encoding="utf-8")
    server.command("import", posts, "--project", "forum", "--task", "harmful")


def test_a_newcomer_is_warned_then_blurs_masks_rests_and_stops(page, server, forum):
    page.clock.install()
    page.goto("/p/forum/label/")
    text, key = page.locator("#text"), page.keyboard.press
    expect(page.locator("#content-notice")).to_be_visible()
    expect(text).to_be_hidden()
    page.click("#notice-settings")
    page.get_by_label("Every post", exact=True).check()
    page.get_by_label("Words to mask").fill("ばか")
    page.get_by_label("Daily cap on").fill("2")
    page.get_by_label("After the cap").select_option("true")
    page.get_by_label("Minutes between").fill("1")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#exposure-dialog")).to_be_hidden()
    with page.expect_response("**/exposure/"):
        key("Escape")
    page.reload()

    expect(page.locator("#post.blurred")).to_be_visible()
    key("2")
    key("Space")
    expect(page.locator("#post.blurred")).to_have_count(0)
    expect(text).to_have_text("お前は●●●だ😀")
    key("Space")
    expect(text).to_have_text(POSTS[0])
    page.clock.fast_forward(5000)
    key("1")
    expect(page.locator("#last")).to_contain_text("(text hidden)")

    page.clock.fast_forward(61_000)
    key("s")
    expect(page.locator("#break-dialog")).to_be_visible()
    for one in ("2", "Escape", "Space", "1"):
        key(one)
    expect(page.locator("#resting")).to_be_visible()
    expect(text).to_be_hidden()
    fields = "Annotation.objects.order_by('id').values_list('label__key', 'blurred', 'seconds')"
    stored = json.loads(django(server, f"import json; print(json.dumps(list({fields})))"))
    assert [row[:2] for row in stored] == [["harmful", True], [None, True], ["harmful", True]]
    assert 5 <= stored[0][2] < 60


def test_practice_gives_feedback_and_then_the_work_begins_with_its_hints(page, server, forum):
    django(
        server,
        """import time
from annotation.deciding.consensus import rule
from annotation.deciding.gold import make_gold
# The worker's first scores must not replace the suggestions below.
for _ in range(600):
    if Item.objects.filter(harm=None).exists() or Job.objects.filter(state__in=Job.UNFINISHED).exists():
        time.sleep(0.2)
project, item = Project.objects.get(), Item.objects.latest("id")
rule(project, item, project.labels.get(key="harmless"), None)
make_gold(project, item, None, practice=True, explanation="<b>ただの挨拶</b>")
Project.objects.update(shows_suggestions=True)
Item.objects.update(suggestion=project.labels.get(key="harmful"))""",
    )
    page.goto("/p/forum/label/")
    page.click("dialog[open] button")
    expect(page.locator("#practice")).to_have_text("Practice round: 1 to go")
    expect(page.locator("#hint")).to_be_hidden()
    for key in "12u":
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_have_text("The expected label isHarmless")
    expect(page.locator("#explanation")).to_have_text("<b>ただの挨拶</b>")
    expect(page.locator("#text")).to_have_text(POSTS[3])
    page.keyboard.press("Space")
    expect(page.locator("#text")).to_have_text(POSTS[0])
    expect(page.locator("#practice-over")).to_be_visible()
    expect(page.locator("#hint")).to_have_text("The model suggestsHarmful")


def test_browse_and_the_examples_are_blurred_and_masked_too(page, server, forum):
    items = "/api/projects/forum/items/"
    page.goto("/p/forum/browse/")
    token = {"X-CSRFToken": page.locator("[name=csrfmiddlewaretoken]").first.input_value()}
    item = page.request.get(items).json()["results"][0]["item"]
    page.request.post(f"/p/forum/items/{item}/label/", form={"choice": "1"}, headers=token)
    assert page.request.post(f"{items}{item}/keep/", data={"use": "example"}, headers=token).ok

    page.goto("/p/forum/label/")
    expect(page.locator("#guidelines .blurred")).to_contain_text(POSTS[0])
    page.click("#notice-settings")
    page.get_by_label("Likely abuse", exact=True).check()
    page.get_by_label("Words to mask").fill("ばか")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#guidelines .blurred")).to_contain_text("お前は●●●だ")

    page.goto("/p/forum/browse/")
    with page.expect_response("**/browse/?q=*"):
        page.get_by_role("searchbox").fill("お前")
    row = page.locator(".browse > li")
    expect(row).to_have_count(1)
    expect(row.locator(".blurred")).to_be_visible()
    row.get_by_role("button", name="Show the text").click()
    expect(row.locator(".blurred")).to_have_count(0)
    expect(row.locator(".post")).to_have_text("お前は●●●だ😀")
    row.get_by_role("button", name="Show the masked words").click()
    expect(row.locator(".post")).to_have_text(POSTS[0])
