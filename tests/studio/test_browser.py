"""The main jobs, as a designer does them in a real browser."""

import re
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from choc_sim import Rules
from choc_sim._game.saving.edited_files import rules_text
from tests.present.test_browser import CHROMIUM, QUIET
from tests.studio.client import PATIENCE, Client
from tests.studio.drafts import SMALL

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=1_000 * PATIENCE)

LAPTOP = {"width": 1280, "height": 720}
# Whatever scrolls sideways, and every control that has no name.
FLAWS = """() => [
    ...[...document.querySelectorAll("html, main, aside, .bar, dialog .body")]
        .filter(box => box.scrollWidth > box.clientWidth + 1),
    ...[...document.querySelectorAll("button, input, select, textarea, summary, a")]
        .filter(it => !(it.textContent.trim() || it.ariaLabel || it.labels?.length
            || it.querySelector("[aria-label]"))),
].map(element => element.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with Client(folder, shutil.copy(SMALL, folder), "--jobs", 1) as client:
        client.do("measure", players=2, bot="greedy")
        client.sharp_figures()
        yield client


@pytest.fixture
def tabs(browser):
    """Opens a tab. None may meet an error, or ask anything of another address."""
    context, faults = browser.new_context(viewport=LAPTOP, reduced_motion="reduce"), []
    context.set_default_timeout(1_000 * PATIENCE)
    context.on("weberror", lambda error: faults.append(error.error))

    def open_tab(client):
        page = context.new_page()
        page.on("request", lambda it: it.url.startswith(client.address) or faults.append(it.url))
        page.goto(client.address)
        return page

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def page(studio, tabs):
    yield tabs(studio)
    while studio.do("undo") or studio.parts["document"]["canUndo"]:
        pass


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def damage(page):
    return page.get_by_role("region", name="Power").get_by_role("spinbutton", name="Damage")


def test_a_number_is_changed_measured_undone_and_saved(page, studio, tabs):
    file, ogre = studio.folder / "small.toml", page.locator(".rates tr").first
    expect(page.locator(".figures")).to_have_attribute("data-sharp", "")
    damage(page).focus()
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect(ogre).to_have_text(re.compile(r"ogre\d\d\.\d%±0\.\d\+\d+\.\d▲too strong"))
    expect(damage(page)).to_be_focused()
    expect(page.locator(".price").first).to_have_text(re.compile(r"\+\d+\.\d"))

    page.keyboard.press("Control+z")
    expect(damage(page)).to_have_value("5")
    page.keyboard.press("Control+Shift+z")
    expect(damage(page)).to_have_value("8")
    page.reload()
    expect(damage(page)).to_have_value("8")

    other = tabs(studio)
    damage(other).fill("6")
    other.keyboard.press("Control+s")
    expect(damage(page)).to_have_value("6")
    expect(page.locator(".file small")).to_have_text("Saved")
    assert file.read_text() == SMALL.read_text().replace("damage = 5", "damage = 6")

    shutil.copy(SMALL, file)
    press(page, "Load it")
    expect(damage(page)).to_have_value("5")


def test_the_mistakes_of_a_file_are_mended_on_the_page(page, studio):
    file = studio.folder / "small.toml"
    file.write_text(SMALL.read_text().replace("damage = 5", 'damage = "five", hael = 1'))
    press(page, "Load it")
    expect(damage(page)).to_have_attribute("aria-invalid", "true")
    press(page, "Remove it")
    go_to(page, "characters.ogre.power.damage")
    expect(damage(page)).to_be_focused()
    damage(page).fill("5")
    expect(page.locator(".figures")).to_have_attribute("data-stage", "final")
    press(page, "Save")
    expect(page.locator(".file small")).to_have_text("Saved")
    assert file.read_text() == SMALL.read_text()


def test_an_ability_is_completed_checked_and_said_back(page):
    go_to(page, "Tokens")
    press(page, "Cookbook")
    page.get_by_role("dialog").get_by_role("button", name="Poison").click()
    expect(page.get_by_role("textbox", name="Name")).to_be_focused()
    go_to(page, "Cards")
    jab = page.get_by_role("article", name="jab")
    jab.get_by_label("Add an effect").click()
    jab.get_by_role("button", name="Ability").click()
    sentence = jab.get_by_role("combobox", name="Ability")
    expect(sentence).to_be_focused()
    page.keyboard.type("foe gains 2 poi")
    expect(jab.locator(".mistake mark")).to_have_text("poi")
    expect(page.locator(".charts")).to_have_class(re.compile("stale"))
    expect(page.get_by_role("listbox")).to_have_text("poison")
    page.keyboard.press("Enter")
    expect(jab.locator(".meaning")).to_contain_text("The foe gains 2 poison.")
    expect(sentence).to_have_value("foe gains 2 poison ")


def test_a_name_stays_text_and_a_refused_one_stays_in_its_field(page):
    name, markup = page.get_by_role("textbox", name="Name"), '<img src="x"> $& {name}'
    name.fill("Nun")
    name.press("Enter")
    expect(page.locator(".naming .mistake")).to_contain_text("is taken")
    expect(name).to_have_value("Nun")
    name.fill(markup)
    name.press("Enter")
    expect(page.locator(".rates th").first).to_have_text(markup)
    press(page, f"Copy: {markup}")
    expect(name).to_have_value(f"{markup} 2")
    assert page.locator(".screen img").count() == 0


def test_things_are_moved_by_dragging_and_with_keys(page):
    roster = page.locator(".roster a")
    roster.last.drag_to(roster.first)
    expect(page.locator(".rates").first.locator("th")).to_have_text(["imp", "ogre", "nun"])
    go_to(page, "Cards")
    cards = page.locator(".card")
    cards.first.get_by_label("Move it").focus()
    for position in 1, 2:
        page.keyboard.press("ArrowRight")
        expect(cards.nth(position)).to_have_attribute("aria-label", "jab")
        expect(cards.nth(position).get_by_label("Move it")).to_be_focused()
    cards.last.get_by_label("Move it").drag_to(cards.first)
    expect(cards.first).to_have_attribute("aria-label", "jab")


def test_a_game_is_played_to_its_end_and_logged(page, studio):
    go_to(page, "Play")
    press(page, "Start")
    dice = page.locator(".rolled")
    dice.first.click()
    kept = dice.first.get_attribute("aria-label")
    press(page, "Reroll")
    expect(page.locator(".rolling")).to_contain_text("Rolls left: 0")
    expect(dice.first).to_have_attribute("aria-label", kept)
    press(page, "Ask the expert")
    expect(page.locator(".advice")).to_contain_text("you would win")
    assert page.evaluate(FLAWS) == []
    move = page.locator(".decision [data-advised]")
    while not page.locator(".ending").count():
        with page.expect_response(re.compile("do/move")):
            move.first.click()
        page.wait_for_function("new Promise(drawn => requestAnimationFrame(drawn))")
        expect(page.locator(".decision[aria-busy=true]")).to_have_count(0)
        move = page.locator(".decision :is(.claims, .hand, .choices) button:enabled")
    expect(page.get_by_role("log")).to_contain_text(re.compile("wins after|A draw"))
    press(page, "Save to the playtest log")
    expect(page.locator(".decision")).to_contain_text("small-games.csv")


def test_a_search_is_cancelled_and_then_its_proposal_is_applied(page, studio):
    damage(page).fill("9")
    press(page, "Balance it")
    press(page, "Lock all")
    knob = page.get_by_role("group", name="ogre's power damage")
    knob.get_by_role("button").click()
    knob.get_by_label("Least").fill("3")
    knob.get_by_label("Most").fill("5")
    page.get_by_role("dialog").get_by_label("Characters").select_option(index=3)
    assert page.evaluate(FLAWS) == []
    press(page, "Search")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("dialog :focus")).to_have_count(1)
    press(page, "Cancel")
    press(page, "Search")
    expect(page.locator(".proposals tr").first).to_contain_text("ogre's power damage9 → ")
    expect(page.locator(".proposals .meaning").first).to_contain_text("fair share")
    proposed = page.locator(".proposals b").first.inner_text()
    page.get_by_role("button", name="Apply").first.click()
    expect(damage(page)).to_have_value(proposed)
    assert 3 <= int(proposed) <= 5
    press(page, "Balance it")
    expect(page.locator(".proposals")).to_be_visible()
    expect(page.locator("dialog .mistake")).to_have_count(0)
    studio.set("game", "rolls", 3)
    expect(page.locator("dialog .mistake")).to_contain_text("The rules have changed since")


def test_the_report_opens_with_its_workbook(page, studio):
    press(page, "Report")
    with page.expect_download() as download:
        go_to(page, "Download the workbook")
    download.value.save_as(book := studio.folder / "downloaded.xlsx")
    assert openpyxl.load_workbook(book).sheetnames
    with page.context.expect_page() as report:
        go_to(page, "Open the report")
    expect(report.value.locator("h1")).to_have_text("Is Small balanced?")
    studio.do("report")
    assert studio.parts["reporting"]["stage"] == "done"
    expect(page.locator("dialog .mistake")).to_have_count(0)
    studio.set("game", "rolls", 3)
    expect(page.locator("dialog .mistake")).to_contain_text("The rules have changed since")


def test_many_long_names_fit_every_screen_in_french(tmp_path, tabs):
    keys = Rules.from_file(SMALL).model_dump(exclude_defaults=True)
    long = "la très vénérable gardienne des marais du nord " * 2
    keys["characters"] = {f"{at} {long}": keys["characters"]["imp"] for at in range(12)}
    keys["cards"] = {name + "W" * 60: card for name, card in keys["cards"].items()}
    (tmp_path / "crowd.toml").write_text(rules_text(Rules(**keys)), encoding="utf-8")
    with Client(tmp_path, "crowd.toml", "--jobs", 1, "--lang", "fr") as client:
        client.do("measure", players=2, bot="greedy")
        page = tabs(client)
        expect(page.locator(".rates .value").first).to_have_text(re.compile(r"\d\d,\d\s%"))
        for tab in page.locator(".bar nav a").all():
            tab.click()
            expect(tab).to_have_attribute("aria-current", "page")
            assert page.evaluate(FLAWS) == []
        assert client.stop() == ""
    expect(page.locator(".stopped")).to_be_visible()
