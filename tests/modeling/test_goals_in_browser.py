import json
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.modeling.test_dashboard_browser import RUDE, trained  # noqa: F401


def test_keep_a_goal_compare_two_runs_and_take_a_chart(page, server, trained):  # noqa: F811
    page.goto("/p/x/dashboard/")
    page.get_by_role("link", name="Choose a threshold").click()
    page.get_by_role("spinbutton", name="Precision of at least").fill("2")
    expect(page.locator("#outlook")).to_contain_text("above 0 and at most 1")
    recall = page.get_by_role("spinbutton", name="Recall of at least")
    recall.fill("1")
    expect(page.locator("#chart-calibration.drawn")).to_be_visible()
    expect(recall).to_be_focused()
    page.get_by_label("Its share among new items").fill("2")
    expect(page.locator("#outlook")).to_contain_text("makes up 2% of them")
    threshold = page.locator("#chosen-threshold").inner_text()
    page.get_by_role("button", name="Keep this goal").click()
    expect(page.locator("#kept-goal")).to_contain_text(f"“{RUDE}” is a recall of at least 1.")
    page.get_by_role("link", name="Figures").click()
    expect(page.locator("#saved-thresholds")).to_contain_text(threshold)

    second = json.loads(server.command("train", "--project", "x", "--method", "graham", "--json"))
    page.reload()
    page.get_by_role("link", name="Compare run 2 with another").click()
    expect(page.locator("#macro-f1")).to_contain_text(f"{trained['macro_f1']:.3f} → {second['macro_f1']:.3f}")
    page.locator("#show-fixed").click()
    expect(page.locator("#show-fixed")).to_have_attribute("aria-current", "page")
    files = {}
    for name in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.locator("#chart-roc").get_by_role("button", name=name).click()
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    assert {"Run 1", "Run 2"} <= set(ElementTree.fromstring(files["x-runs-2-against-roc.svg"]).itertext())
    assert files["x-runs-2-against-roc.png"].startswith(b"\x89PNG")
