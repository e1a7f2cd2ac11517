from playwright.sync_api import expect

from tests.modeling.attribution.corpus import rows, save, write


def test_a_researcher_retrains_reads_the_map_and_asks_who_wrote_a_text(server, page, tmp_path):
    server.command(
        "import", save(tmp_path / "posts.jsonl", rows()), "--project", "f", "--task", "attribution"
    )
    page.goto("/p/f/dashboard/")
    page.click("#retrain-button")
    page.wait_for_url("**/runs/1/", timeout=180_000)
    expect(page.locator("#partial strong")).to_have_text("1.000")
    expect(page.locator("#text-map")).to_contain_text("<b>old</b>")

    page.click("text=Who wrote it?")
    page.fill("#text", write("kansai", 1))
    page.click("text=Rank the authors")
    expect(page.locator("#ranking")).to_contain_text("Cannot tell")
    page.fill("#text", "😀<i>\n" + write("kansai", 12))
    page.click("text=Rank the authors")
    first = page.locator(".candidate").first
    expect(first.locator(".chip")).to_have_text("kansai")
    expect(first.locator(".excerpt")).to_contain_text("😀<i>")
    expect(first.locator("mark").first).to_be_visible()
