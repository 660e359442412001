import inspect
import io
import warnings

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from choc_sim import InputError
from choc_sim._present.charts.lettering import labels, width
from choc_sim._present.plots import Plots
from tests.analysis.runs import results_of
from tests.present.cases import AWKWARD, EXTRA_DAMAGE, FIGHTER, PAIR, case, with_sources

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
PLOTS = [name for name in dir(Plots) if not name.startswith("_")]
CASE_OF_PLOT = {"gap_map": "words"} | dict.fromkeys(
    ["causes", "prices", "common_prices"], "what-ifs"
)
WHERE = {"variant": "frail, game.power_cost=3", "tournament": "duels", "strategy": "random"}


@pytest.fixture(autouse=True)
def _no_earlier_figures():
    """Some tests count the open figures, and other files may have left theirs."""
    pyplot.close("all")


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture
def any_fonts():
    """Whether a font with emoji is installed depends on the machine."""
    warnings.filterwarnings("ignore", "No installed font")


def rows_of(table, **where):
    return table[np.all([table[key] == value for key, value in where.items()], axis=0)]


def names(ticks):
    return [tick.get_text() for tick in ticks]


def drawn_intervals(ax):
    """By the name of each row: the low end, the dot and the high end."""
    dots = {y: x for line in ax.lines[1:] for x, y in line.get_xydata()}
    bars = ax.collections[-1].get_segments()
    return {
        name: (bar[0, 0], dots[row], bar[1, 0])
        for row, (name, bar) in enumerate(zip(names(ax.get_yticklabels()), bars, strict=True))
    }


def drawn_cells(ax):
    rows, columns = names(ax.get_yticklabels()), names(ax.get_xticklabels())
    return {
        (rows[text.get_position()[1]], columns[text.get_position()[0]]): (
            float(text.get_text().replace("\N{MINUS SIGN}", "-")),
            text.get_weight() == "bold",
        )
        for text in ax.texts
    }


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_draws_on_the_given_axes_or_on_a_figure_that_pyplot_shows(name, ax):
    plot = getattr(case(CASE_OF_PLOT.get(name, "full")).plot, name)
    assert (plot.__name__, next(iter(inspect.signature(plot).parameters))) == (name, "ax")
    assert plot.__doc__
    assert plot(ax) is ax
    assert ax.has_data()
    assert not pyplot.get_fignums()
    assert plot().figure is pyplot.gcf()
    pyplot.close()


@pytest.mark.parametrize(
    ("plot", "key", "columns"),
    [
        ("characters", "character", ["ci_low", "win_rate", "ci_high"]),
        ("seats", "seat", ["ci_low", "win_rate", "ci_high"]),
        ("cards", "card", ["worth_per_copy_low", "worth_per_copy", "worth_per_copy_high"]),
    ],
)
def test_intervals_are_those_of_the_table(ax, plot, key, columns):
    results = case("full")
    drawn = drawn_intervals(getattr(results.plot, plot)(ax, **WHERE))
    table = rows_of(results.tables[plot], **WHERE).set_index(key)[columns] * 100
    assert len(drawn) == len(table)
    for name, row in table.iterrows():
        assert drawn[f"seat {name}" if key == "seat" else name] == pytest.approx(tuple(row))


def test_markers_give_the_verdicts(ax):
    results = case("crowd without cards")
    rows = names(results.plot.characters(ax).get_yticklabels())
    marked = {rows[y]: line.get_marker() for line in ax.lines[1:] for y in line.get_ydata()}
    verdicts = rows_of(results.verdicts, variant=results.reference).set_index("character")
    markers = {"too strong": "^", "too weak": "v", "balanced": "o", "undecided": "o"}
    assert marked == verdicts["verdict"].map(markers).to_dict()
    assert {"^", "v"} <= set(marked.values())


def test_curves_follow_the_chosen_variant_in_ascending_order(ax):
    results = case("full")
    results.plot.sweep(ax, **WHERE)
    (curve,) = (line for line in ax.lines if line.get_label() == "brute")
    table = rows_of(results.characters, strategy="random", character="brute").set_index("variant")
    expected = [[n, table["win_rate"][f"frail, game.power_cost={n}"] * 100] for n in (3, 5, 7)]
    assert curve.get_xydata() == pytest.approx(np.array(expected))


def test_the_fair_share_falls_where_games_time_out(ax):
    sweep = {"game.max_turns": [1, 500]}
    results_of(games=20, sweep=sweep, tournament=[{"characters": PAIR}]).plot.sweep(ax)
    assert list(ax.lines[0].get_ydata()) == pytest.approx([0, 50])


def test_a_match_up_is_the_row_against_the_column(ax):
    results = case("full")
    expected = {
        (row.character, row.opponent): (
            pytest.approx(row.win_rate * 100, abs=0.051),
            not row.ci_low <= 0.5 <= row.ci_high,
        )
        for row in rows_of(results.head_to_head, **WHERE).itertuples()
    }
    assert drawn_cells(results.plot.matchups(ax, **WHERE)) == expected


def test_deltas_show_a_real_change_and_none_for_an_idle_variant(ax):
    results = case("full")
    cells = drawn_cells(results.plot.deltas(ax, **WHERE))
    (delta,) = rows_of(results.characters, **WHERE, character="brute")["delta"]
    assert cells["frail", "brute"] == (pytest.approx(delta * 100, abs=0.051), True)
    assert cells["same", "brute"] == (0, False)


def test_the_gap_map_has_the_first_path_across(ax):
    results = case("many variants")
    cells = drawn_cells(results.plot.gap_map(ax, paths=["game.power_cost", "game.start_life"]))
    (gap,) = rows_of(results.summary, variant="game.start_life=60, game.power_cost=1").character_gap
    assert cells["60", "1"][0] == pytest.approx(gap * 100, abs=0.051)


def test_gaps_are_those_of_the_summary_with_the_smallest_first(ax):
    results = case("many variants")
    *best, (name, reference) = drawn_intervals(results.plot.gaps(ax)).items()
    smallest = results.summary["character_gap"].nsmallest(12) * 100
    assert [dot for _, (_, dot, _) in best] == pytest.approx(list(smallest), abs=1e-9)
    assert name.split() == ["starting", "life", "50,", "power", "cost", "5", "(reference)"]
    assert 0 <= reference[0] < reference[1] < reference[2]


def test_damage_and_lengths_add_up_to_the_tables(ax):
    results = case("plain")
    totals = results.actions.groupby("character")["life_taken_per_game"].sum()
    assert {f"{total:.1f}" for total in totals} <= set(names(results.plot.damage(ax).texts))
    lengths = results.plot.lengths(Figure().add_subplot())
    assert lengths.patches[0].get_data().values.sum() == pytest.approx(100)
    assert names(lengths.texts) == [f"mean {results.summary['mean_turns'].item():.1f}"]


@pytest.mark.parametrize(
    "extra", [{}, {"token": "tokens"}, {"ability": "abilities", "token": "tokens"}]
)
def test_abilities_and_tokens_are_parts_of_the_damage_where_a_game_has_them(ax, extra):
    results = with_sources(extra)
    results.plot.damage(ax)
    widths = {
        bars.get_label(): np.ptp(bars.get_paths()[0].vertices[:, 0]) for bars in ax.collections
    }
    assert list(widths) == ["dice", "cards", "power", "counters", *extra.values()]
    assert [widths[part] for part in extra.values()] == pytest.approx([EXTRA_DAMAGE] * len(extra))
    totals = results.actions.groupby("character")["life_taken_per_game"].sum()
    assert sum(widths.values()) == pytest.approx(totals.max())
    ax.figure.draw_without_rendering()
    places = {key.get_text(): key.get_window_extent() for key in ax.get_legend().texts}
    assert sorted(places, key=lambda key: (-round(places[key].y0 / 8), places[key].x0)) == list(
        widths
    )


@pytest.mark.parametrize("name", ["sweep", "characters", "matchups", "deltas", "damage"])
@pytest.mark.usefixtures("any_fonts")
def test_awkward_names_draw_in_the_users_own_figure(name):
    ax = getattr(case("awkward names").plot, name)(Figure(layout="constrained").add_subplot())
    ax.figure.savefig(io.BytesIO(), format="png")
    assert set(AWKWARD[:4]) <= set(names([*ax.texts, *ax.get_yticklabels()]))


def test_a_shared_axis_neither_cuts_off_nor_renames_the_earlier_plot():
    plot = case("full").plot
    left, right = Figure().subplots(1, 2, sharey=True)
    low, high = plot.sweep(left, **WHERE).get_ylim()
    plot.sweep(right)
    assert left.get_ylim()[0] <= low < high <= left.get_ylim()[1]

    left, middle, right = Figure().subplots(1, 3, sharey=True)
    plot.seats(left)
    plot.seats(middle, **WHERE)
    with pytest.raises(InputError, match="Remove sharey"):
        plot.characters(right)


def test_a_letter_that_no_font_has_is_warned_of_once(monkeypatch):
    monkeypatch.setattr("choc_sim._present.charts.lettering._warned_of", set())
    unassigned = "\U0003fffd"
    add = {f"characters.{unassigned}": FIGHTER}
    results = results_of(games=5, add=add, tournament=[{"characters": ["brute", unassigned]}])
    with pytest.warns(UserWarning, match=f"No installed font has {unassigned},") as warned:
        results.plot.characters(Figure().add_subplot()).figure.savefig(io.BytesIO(), format="png")
    assert len(warned) == 1
    results.plot.damage(Figure().add_subplot())


def test_overkill_is_no_part_of_the_damage(ax):
    changes = {"characters.brute.power.damage": 1_000}
    results = results_of(games=200, set=changes, tournament=[{"characters": PAIR}])
    assert results.actions["damage_per_game"].max() > 500
    assert results.plot.damage(ax).get_xlim()[1] < 100


def test_with_mirrors_the_figure_shows_the_rate_behind_the_verdict(ax):
    duel = {"characters": ["brute", "rogue"]}
    plain, mirrored = (
        results_of(tournament=[duel | {"mirrors": m}], games=500) for m in (False, True)
    )
    drawn = drawn_intervals(mirrored.plot.characters(ax))
    assert drawn == drawn_intervals(plain.plot.characters(Figure().add_subplot()))
    assert drawn["rogue"][1] / 100 > mirrored.characters["win_rate"].max()


def test_a_long_name_is_wrapped_and_not_cut():
    name = "Chevalière de la Table ronde, gardienne du Graal"
    [label] = labels([name], room=125, most=4)
    assert label.split() == name.split()
    assert width(label) <= 125


@pytest.mark.usefixtures("any_fonts")
def test_a_legend_that_the_user_adds_has_every_name(ax):
    legend = case("awkward names").plot.sweep(ax).legend()
    assert len(legend.texts) == len(AWKWARD)
    assert names(legend.texts)[:2] == [r"\$5 or \$x^\$", "\N{ZERO WIDTH SPACE}_hidden"]


@pytest.mark.parametrize("pattern", ["{}{long}", "{long}{}", "{long}{}{long}", "{0}{long}{0}"])
def test_shortened_names_fit_and_still_differ(pattern):
    full = [pattern.format(number, long="W" * 80) for number in range(12)]
    short = labels([*full, "brute"], room=70)
    assert len(set(short)) == 13
    assert max(map(width, short)) <= 70
    assert short[-1] == "brute"


@pytest.mark.parametrize(
    ("name", "plot", "arguments", "message"),
    [
        ("plain", "sweep", {}, "has no sweep"),
        ("plain", "deltas", {}, "no named variants"),
        ("plain", "strategies", {}, "mix = true"),
        ("plain", "cards", {"strategy": "gredy"}, 'Did you mean "greedy"'),
        ("plain", "cards", {"variant": "basline"}, 'Did you mean "baseline"'),
        ("plain", "cards", {"stratgy": "greedy"}, 'Did you mean "strategy"'),
        ("plain", "cards", {"ax": "greedy"}, "must be one Matplotlib Axes"),
        ("full", "sweep", {"path": "power_cost"}, 'Did you mean "game.power_cost"'),
        ("full", "gap_map", {}, "two swept paths"),
        ("tables", "matchups", {}, "for duels"),
        ("crowd without cards", "cards", {}, "no cards"),
        ("nothing played", "characters", {}, "not all played"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(name, plot, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(case(name).plot, plot)(**arguments)
    assert not pyplot.get_fignums()
