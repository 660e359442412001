"""The report as a real browser shows it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.present.cases import AWKWARD, CASES, KEYS, case

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
PHONE, DESKTOP = 375, 1280
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH"),
    pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning"),
]

# Every text of every figure that is too small, cut off, or on top of another.
ILLEGIBLE = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), zoom = frame.width / svg.viewBox.baseVal.width;
    const texts = [...svg.querySelectorAll("text")].map(text => ({
        words: text.textContent,
        box: text.getBoundingClientRect(),
        size: parseFloat(getComputedStyle(text).fontSize) * zoom,
        slanted: text.getAttribute("transform").includes("rotate(-40"),
    }));
    const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
    return texts.flatMap(({words, box, size, slanted}, at) => [
        size < 10.5 && `${words}: ${size} px`,
        (shared(box, frame, "left", "right") < box.width - 1
            || shared(box, frame, "top", "bottom") < box.height - 3) && `${words}: cut off`,
        ...texts.slice(0, at).map(other => !slanted && !other.slanted
            && shared(box, other.box, "left", "right") > 1
            && shared(box, other.box, "top", "bottom") > 3 && `${words}: over ${other.words}`),
    ].filter(Boolean));
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser):
    page = browser.new_page(offline=True)
    yield page
    page.close()


@pytest.mark.parametrize("name", CASES)
def test_it_is_legible_on_a_phone_and_a_desktop_with_no_other_file(page, report_of, name):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(report_of(name).as_uri())
    for width in PHONE, DESKTOP:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(ILLEGIBLE) == []
    assert (requests, complaints) == ([report_of(name).as_uri()], [])
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(node => node.id)")
    assert len(ids) == len(set(ids))
    shown = page.locator("[role=note], .said p, #findings li").all_inner_texts()
    run = case(name)._analysed
    told = [*run.answer._sentences, *run.caveats, *run.reasons]
    assert sorted(shown) == sorted({finding.text for finding in [*told, *run.beside_answer]})


def test_a_click_sorts_a_table_and_it_reads_without_the_script(browser, page, report_of):
    def column(of, number):
        return of.locator(f"#cards tbody td:nth-child({number})").all_inner_texts()

    page.goto(report_of("plain").as_uri())
    unsorted = column(page, 2)
    page.locator("#cards").get_by_role("button", name="card").click()
    assert column(page, 2) == sorted(unsorted) != unsorted
    for descending in True, False:
        page.locator("#cards").get_by_role("button", name="opening lift").click()
        lifts = [float(cell.split()[0]) for cell in column(page, 4)]
        assert lifts == sorted(lifts, reverse=descending)
    with browser.new_page(java_script_enabled=False) as plain:
        plain.goto(report_of("plain").as_uri())
        assert (column(plain, 2), plain.locator("button").count()) == (unsorted, 0)


def test_the_check_of_legibility_finds_each_fault(page):
    page.set_content(
        '<svg width="100" viewBox="0 0 100 50"><text transform="" y="45" font-size="5">tiny</text>'
        '<text transform="" y="20">one</text><text transform="" y="22">far too long to fit</text>'
    )
    faults = ["tiny: 5 px", "far too long to fit: cut off", "far too long to fit: over one"]
    assert page.evaluate(ILLEGIBLE) == faults


def test_every_figure_has_a_caption_and_alt_text(page, report_of):
    page.goto(report_of("full").as_uri())
    panels = page.locator("#characters .panel")
    assert panels.locator("b").all_inner_texts() == [
        "greedy in duels",
        "random in duels",
        "hoarder in meeting",
    ]
    assert "with power cost 5" in panels.first.inner_text()
    row = case("full").characters.query("variant == 'game.power_cost=5' and strategy == 'greedy'")
    label = panels.first.get_by_role("img").get_attribute("aria-label")
    assert f"brute {row['win_rate'].iloc[0] * 100:.1f} ±" in label
    assert page.locator("svg:not([aria-label]), figure:not(:has(> figcaption))").count() == 0


def test_names_stay_text(page, report_of):
    page.goto(report_of("awkward names").as_uri())
    assert page.title() == page.locator("h1").inner_text() == KEYS["awkward names"]["title"]
    assert (page.locator("script").count(), page.locator("i").count()) == (1, 0)
    drawn = page.locator("#characters svg text").all_text_contents()
    assert set(AWKWARD[:4]) <= set(drawn)
    assert sorted(text[-1] for text in drawn if text.endswith((" A", " B"))) == ["A", "B"]
