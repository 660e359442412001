import html
import re
import shlex
import sys
import tomllib
from gettext import NullTranslations
from subprocess import run
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

from choc_sim._base.messages import speaking
from choc_sim._commands.cli import app
from choc_sim._present.report import _chapters, write_report
from tests.analysis.runs import results_of
from tests.base.test_messages import Cyrillic
from tests.present.cases import CASES, FIGHTER, KEYS, PAIR, case

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
ON_GAME = ["characters", "match-ups", "picks", "cards", "damage", "seats", "game-length"]


def text_of(path):
    return html.unescape(path.read_text(encoding="utf-8"))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "sections"),
    [
        ("plain", ON_GAME),
        ("full", ["cards", "sweep", "variants", *ON_GAME[:3], *ON_GAME[4:], "bots"]),
        ("tables", ["characters", "cards", "damage", "seats", "game-length"]),
        (
            "exact seats",
            ["sweep", "variants", "characters", "cards", "damage", "game-length", "bots"],
        ),
        ("crowd without cards", ["sweep", "variants", *ON_GAME[:3], *ON_GAME[4:]]),
        ("what-ifs", ["characters", "causes", "prices", *ON_GAME[1:3], *ON_GAME[4:]]),
    ],
)
def test_it_has_the_sections_that_apply(report_of, name, sections):
    found = re.findall('<section id="(.*?)"', text_of(report_of(name)))
    assert found == ["answer", "findings", *sections, "reproduce"]


@pytest.mark.parametrize("name", CASES)
def test_each_figure_is_an_image_file_too_and_the_page_stays_small(report_of, name):
    page = report_of(name)
    linked = re.findall(r'href="(figures/[a-z0-9-]+\.svg)"', text_of(page))
    assert len(set(linked)) == page.read_bytes().count(b"<svg")
    assert {page.parent / link for link in linked} == set(page.parent.glob("*/*"))
    for link in linked:
        heading = "".join(ElementTree.parse(page.parent / link).getroot().itertext())
        assert "assumed values" in heading
        assert ("partial run" in heading) == case(name).partial
    assert page.stat().st_size < 400_000


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("many variants", "The 12 smallest of 500 are drawn."),
        ("many variants", "80 of 500 combinations are drawn."),
        ("words", "No curves are drawn for rolls a turn."),
        ("crowd without cards", "Of 20 characters, only the top 4 and the bottom 4 are drawn."),
        ("partial", "Not drawn: random in duels."),
    ],
)
def test_it_says_what_is_not_drawn(report_of, name, note):
    assert note in text_of(report_of(name))


def test_the_bots_lead_the_chapters_of_a_run_about_them(tmp_path):
    tournament = {"characters": PAIR, "strategies": ["greedy", "random"], "mix": True}
    write_report(results_of(games=20, tournament=[tournament])._analysed, tmp_path)
    sections = re.findall('<section id="(.*?)"', text_of(tmp_path / "report.html"))
    assert sections[:3] == ["answer", "findings", "bots"]


def test_panels_that_are_compared_share_a_scale():
    chapters = _chapters(case("full")._analysed, answer=None)
    for chapter in chapters:
        for exhibit in chapter.exhibits:
            charts = [drawing.chart for drawing in exhibit.drawings]
            assert {chart.extent for chart in charts} == {
                tuple(map(max, zip(*(chart.needs for chart in charts), strict=True)))
            }
    [seats] = (each for each in chapters if each.anchor == "seats")
    panels = seats.exhibits[0]
    spans = [np.ptp(each.fill(Figure()).get_xlim()) for each in panels.drawings]
    assert len(spans) > 1
    assert spans == pytest.approx([spans[0]] * len(spans))


def test_names_that_run_from_the_right_are_isolated(tmp_path):
    hebrew, arabic = "גיבור", "بطل شجاع"
    add = {f"characters.{name}": FIGHTER for name in (hebrew, arabic)}
    tournament = {"name": hebrew, "characters": [hebrew, arabic, "brute"]}
    write_report(results_of(games=200, add=add, tournament=[tournament])._analysed, tmp_path)
    page = re.sub("(?s)<(svg|pre).*?</\\1>", "", text_of(tmp_path / "report.html"))
    for name in hebrew, arabic:
        assert f"<bdi>{name}</bdi>" in page
        assert name not in re.sub(f"<bdi>{name}</bdi>|\u2068{name}\u2069", "", page)


def test_the_users_matplotlib_settings_change_nothing(report_of, tmp_path):
    settings = {"text.usetex": True, "font.size": 30, "figure.autolayout": True, "axes.grid": True}
    with matplotlib.rc_context(settings):
        write_report(case("plain")._analysed, tmp_path)
        assert matplotlib.rcParams["font.size"] == 30
    assert text_of(tmp_path / "report.html") == text_of(report_of("plain"))


def test_stale_figures_go_and_the_users_files_stay(tmp_path):
    write_report(case("tables")._analysed, tmp_path)
    figures = tmp_path / "figures"
    edited, copied, *_ = sorted(figures.iterdir())
    edited.write_bytes(edited.read_bytes().replace(b"<svg", b"<svg class='mine'"))
    (figures / "copy.svg").write_bytes(copied.read_bytes())
    taken = figures / "length-of-games-greedy-in-duels.svg"
    taken.write_text("mine")
    own = {name: files_in(figures)[name] for name in (edited.name, "copy.svg", taken.name)}

    write_report(case("plain")._analysed, tmp_path)
    assert "figures/length-of-games-greedy-in-duels-2.svg" in text_of(tmp_path / "report.html")
    assert not copied.exists()
    write_report(case("nothing played")._analysed, tmp_path)
    assert files_in(figures) == own


def test_a_file_called_figures_is_left_alone(tmp_path):
    (tmp_path / "figures").write_text("mine")
    write_report(case("plain")._analysed, tmp_path)
    assert (tmp_path / "figures").read_text() == "mine"
    assert len(files_in(tmp_path / "figures-2")) == len(ON_GAME)


def test_its_command_repeats_the_run_and_report_rebuilds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiment = '[[tournament]]\ncharacters = ["brute", "rogue"]\ngames = 5000\n'
    (tmp_path / "my test.toml").write_text(experiment)
    first, second = tmp_path / "first", tmp_path / "results" / "my test"
    arguments = ["run", "my test.toml", "--games", "30", "--seed", "7", "--out", "first"]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    page, figures = text_of(first / "report.html"), files_in(first / "figures")
    command, listing = re.findall("<pre>(.*?)</pre>", page, re.DOTALL)
    assert tomllib.loads(listing)["games"] == 30

    assert CliRunner().invoke(app, shlex.split(command)[1:]).exit_code == 0
    assert (second / "matchups.csv").read_bytes() == (first / "matchups.csv").read_bytes()

    for path in [first / "report.html", *first.glob("figures/*")]:
        path.unlink()
    rebuild = (
        "import sys; from pathlib import Path; from choc_sim._commands.run import rebuild; "
        f"rebuild(Path({str(first)!r})); sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    monkeypatch.undo()
    run([sys.executable, "-c", rebuild], check=True)
    assert (text_of(first / "report.html"), files_in(first / "figures")) == (page, figures)


@pytest.mark.parametrize("catalogue", [NullTranslations(), Cyrillic()], ids=["English", "other"])
def test_findings_have_their_subjects_in_bold_in_any_language(catalogue, tmp_path):
    with speaking(catalogue):
        results = results_of(games=200, **KEYS["plain"])
        results.save(tmp_path)
        unfair = [each for each in results.findings if each.kind in ("too_strong", "too_weak")]
    bold = set(re.findall("<b>(.*?)</b>", text_of(tmp_path / "report.html")))
    assert unfair
    assert {finding.subjects[0] for finding in unfair} <= bold
    assert "greedy" not in bold


def test_mirrors_between_bots_leave_the_chapters_on_balance_to_the_other_games():
    ladder = {
        "name": "two bots",
        "strategies": ["greedy", "random"],
        "mix": True,
        "mirrors": "only",
    }
    run = results_of(games=9, tournament=[ladder | {"characters": PAIR}, {"characters": PAIR}])
    subjects = {
        chapter.anchor: {each.subject for shown in chapter.exhibits for each in shown.drawings}
        for chapter in _chapters(run._analysed, None)
    }
    assert subjects["characters"] == subjects["seats"] == {"greedy in duels"}
    assert subjects["bots"] == {'every bot in "two bots"'}
