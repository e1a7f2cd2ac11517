import json
from zipfile import ZipFile

from playwright.sync_api import expect


def test_from_a_disagreement_to_a_gold_item_a_person_set_aside_and_a_dataset(server, page):
    rows = [
        {
            "id": f"p{at}",
            "text": f"投稿 {at} 番",
            "annotator": name,
            "label": "harmless" if calm else "harmful",
        }
        for at in range(40)
        for name, calm in (("ann", at % 2), ("bob", at % 2), ("cyd", at % 2 or at < 6))
    ]
    (server.folder / "votes.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    server.command("import", "votes.jsonl", "--project", "x", "--task", "harmful")

    page.goto("/p/x/team/agreement/")
    expect(page.locator("#alpha")).to_contain_text("0.90")
    page.click("#confusions a")
    expect(page.locator("#total")).to_have_text("3")

    page.get_by_role("link", name="Gold items").click()
    page.fill("#gold-search", "p7")
    page.keyboard.press("Enter")
    page.fill("#candidates textarea", "誰も傷つけない")
    page.locator("#candidates").get_by_role("button", name="Add to practice").click()
    expect(page.locator("#gold .note")).to_have_text("誰も傷つけない")

    page.get_by_role("link", name="Annotators").click()
    page.get_by_role("link", name="cyd").click()
    expect(page.locator("#touched")).to_have_text("39")
    page.get_by_role("button", name="Set the labels aside").click()
    page.get_by_role("link", name="Agreement").click()
    expect(page.locator("#alpha")).to_contain_text("1.00")

    page.goto("/p/x/export/dataset/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with ZipFile(download.value.path()) as archive:
        assert [len(archive.read(f"{side}.jsonl").splitlines()) for side in ("train", "test")] == [32, 8]


def test_every_tab_fits_a_laptop_and_the_current_one_a_phone(page, server):
    (server.folder / "posts.txt").write_text("こんにちは。", encoding="utf-8")
    for task in ("harmful", "sarcasm-slander"):
        server.command("import", "posts.txt", "--project", f"a-forum-for-{task}", "--task", task)
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"/p/a-forum-for-{task}/team/order/")
        expect(page.locator(".top .tabs a").last).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size({"width": 390, "height": 780})
    page.reload()
    for row in (".top", "main"):
        expect(page.locator(f"{row} .tabs [aria-current]")).to_be_in_viewport(ratio=0.99)
