import json
import struct

from playwright.sync_api import expect

from tests.modeling.taking.forum import threads


def test_lock_a_test_set_take_a_run_away_and_make_it_again(page, server):
    (server.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, threads())), encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "x", "--task", "harmful")
    page.goto("/p/x/settings/test-set/")
    page.get_by_label("Share to lock").fill("50")
    page.get_by_role("button", name="Lock these 50%").click()
    expect(page.get_by_role("heading", name="A test set is locked")).to_be_visible()
    trained = json.loads(server.command("train", "--project", "x", "--method", "naive-bayes", "--json"))
    assert sum(row["support"] for row in trained["classes"].values()) == 60

    page.goto("/p/x/runs/1/take/")
    page.get_by_label("Curves for").select_option("harmless")
    with page.expect_download() as svg:
        page.get_by_role("link", name="ROC curve (SVG)").click()
    assert "ROC curve: Harmless" in svg.value.path().read_text(encoding="utf-8")
    with page.expect_download() as png:
        page.get_by_role("button", name="ROC curve (PNG)").click()
    assert struct.unpack(">x3s12xII", png.value.path().read_bytes()[:24]) == (b"PNG", 1920, 1520)
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("#again")).to_contain_text("Run 2 matches run 1 in every figure.", timeout=120_000)

    page.get_by_role("link", name="See the test set").click()
    page.get_by_role("button", name="Unlock").click()
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Unlock").click()
    expect(page.get_by_role("heading", name="Lock a test set")).to_be_visible()
