import json
import random

import pytest
from playwright.sync_api import expect

RUDE = "<b>rude</b>"


@pytest.fixture
def trained(server):
    """The figures of a run that has errors, because some labels are at odds with their text."""
    chance = random.Random(0)
    words = {RUDE: ["馬鹿", "クズ", "無能"], "kind": ["親切", "素敵", "優秀"]}
    rows = []
    for number in range(150):
        label = RUDE if number % 3 == 0 else "kind"
        tone = label if chance.random() > 1 / 6 else chance.choice(list(words))
        text = f"{number}番の人は{chance.choice(words[tone])}だ"
        rows.append(json.dumps({"id": number, "text": text, "label": label}))
    (server.folder / "posts.jsonl").write_text("\n".join(rows), encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "x")
    return json.loads(server.command("train", "--project", "x", "--method", "naive-bayes", "--json"))


def test_move_a_threshold_save_it_and_correct_an_error(page, server, trained):
    page.goto("/p/x/dashboard/")
    macro_f1, slider = page.locator("#macro-f1 strong"), page.get_by_role("slider")
    expect(slider).to_be_enabled()
    expect(macro_f1).to_have_text(f"{trained['macro_f1']:.3f}")

    slider.press("Home")
    expect(page.locator("#threshold-value")).to_have_text("0.005")
    expect(page.locator("[data-readout=recall] strong")).to_have_text("1.000")
    expect(macro_f1).not_to_have_text(f"{trained['macro_f1']:.3f}")
    page.get_by_role("button", name="Save to the model").click()
    expect(page.locator("#saved-thresholds")).to_contain_text("0.995")
    assert json.loads(server.command("score", "--project", "x", input="親切な人\n"))["label"] == RUDE

    false_alarms = page.locator("[data-cell='1,0']")
    count = false_alarms.locator("strong").inner_text()
    false_alarms.click()
    expect(page.locator("#item-count")).to_contain_text(f"Errors: {count}.")
    button = page.locator(".tested").first.get_by_role("button", name=RUDE)
    button.press("Enter")
    expect(page.locator(".tested").first).to_contain_text(f"Changed to {RUDE} since the run")
    expect(button).to_be_focused()
    assert server.command("export", "--project", "x").count(RUDE) == 51

    page.go_back()
    expect(page.locator("#threshold-value")).to_have_text("0.005")
    page.get_by_role("button", name="As in the run").click()
    expect(macro_f1).to_have_text(f"{trained['macro_f1']:.3f}")
    page.get_by_role("button", name="Remove from the model").click()
    expect(page.locator("#reset-threshold")).to_have_count(0)
    assert json.loads(server.command("score", "--project", "x", input="親切な人\n"))["label"] == "kind"


def test_charts_show_names_as_text_and_figures_do_not_wait_for_them(page, trained):
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.goto("/p/x/dashboard/", wait_until="domcontentloaded")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator("#threshold-value")).not_to_have_text("0.500")
    moved = float(page.locator("#threshold-value").inner_text())
    page.locator(".choices").get_by_text("kind").click()
    expect(page.locator("#threshold-value")).to_have_text(f"{1 - moved:.3f}")

    held[0].continue_()
    page.locator("#chart-histograms.drawn").hover()
    expect(page.locator("#chart-histograms .hoverlayer")).to_contain_text(RUDE)
