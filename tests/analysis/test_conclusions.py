"""Findings say what the games show, and nothing that they do not."""

from gettext import NullTranslations

import pytest

from choc_sim import Results
from choc_sim._base.messages import speaking
from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, Games, results_of, texts

PACE = ["length", "comebacks", "luck"]


def triplets(changes=None, strategies=("greedy",), **experiment):
    tournament = {"characters": TRIPLETS, "strategies": list(strategies)}
    experiment = {"games": 10_000, "tolerance": 0.02} | experiment
    return results_of(add=ADD_TRIPLETS, set=changes or {}, tournament=[tournament], **experiment)


def subjects(results, kind):
    return [finding.subjects for finding in results.findings if finding.kind == kind]


def test_equal_characters_are_balanced_and_the_bots_agree():
    results = triplets(strategies=["hoarder", "greedy"])
    kinds = [finding.kind for finding in results.findings]
    assert kinds == ["assumed", "answer", "agreement", "balanced", "seats", "cards", *PACE]
    assert results.findings[1].strategy == "greedy"
    assert set(results.verdicts["verdict"]) == {"balanced"}
    assert subjects(results, "seats") == [("seat 1",)]
    assert "too strong" not in repr(results)
    assert texts(results, "agreement") == ["On the characters, hoarder agrees."]


def test_few_games_are_not_taken_for_balance():
    results = triplets({"characters.ada.power.damage": 14}, games=20)
    assert set(results.verdicts["verdict"]) == {"undecided"}
    assert "too few games to tell" in texts(results, "undecided")[0]


@pytest.mark.parametrize(("tolerance", "strong"), [(0.02, [("ada",)]), (0.3, [])])
def test_the_tolerance_decides_who_is_too_strong(tolerance, strong):
    results = triplets({"characters.ada.power.damage": 16}, tolerance=tolerance)
    assert subjects(results, "too_strong") == strong


def test_more_variants_make_a_verdict_harder_to_reach():
    def width(costs):
        verdicts = triplets(games=500, sweep={"game.power_cost": costs}).verdicts
        first = verdicts.iloc[0]
        return first["edge_high"] - first["edge_low"]

    assert width(list(range(5, 25))) > 1.3 * width([5])


def test_the_bots_disagree_about_the_guardian():
    results = results_of(games=3_000, tournament=[{"strategies": ["greedy", "hoarder"]}])
    assert subjects(results, "disagreement") == [("guardian",)]
    assert {finding.strategy for finding in results.findings} == {None, "greedy"}


def test_the_change_that_evens_the_characters_is_found():
    sweep = {"characters.ada.power.damage": [6, 10, 13, 16, 19]}
    results = triplets({"characters.ada.power.damage": 16}, sweep=sweep)
    (helped,) = (f for f in results.findings if f.kind == "helped" and "characters" in f.text)
    assert helped.variant == "characters.ada.power.damage=10"
    assert "is ada's power damage 10: no character" in helped.text
    assert "That is enough" in results.answer.text
    assert "ada most: down" in texts(results, "moved")[0]


def test_luck_is_not_taken_for_help():
    results = triplets(games=200, sweep={"series.four_of_a_kind.damage": list(range(40))})
    assert not [text for text in texts(results, "helped") if "character" in text]
    assert not texts(results, "moved")
    assert len(texts(results, "no_help")) == 1


def test_mana_for_the_second_seat_helps_the_seats():
    results = triplets(sweep={"game.start_mana.2": [0, 2]})
    assert 'for the seats is "seat 2 starts with 2 mana"' in texts(results, "helped")[0]


def test_lopsided_characters_are_no_cure_for_the_seats():
    results = triplets(sweep={"characters.ada.start_life": [50, 200]})
    before, after = results.summary["seat_gap"]
    assert after < before / 2
    assert not texts(results, "helped")


def test_fixed_seats_give_no_verdict():
    seats = ["brute:greedy", "healer:greedy"]
    changes = {"characters.brute.start_life": 200}
    results = results_of(games=1_000, set=changes, tournament=[{"seats": seats}])
    assert results.verdicts.empty
    assert texts(results, "no_verdict")
    assert not texts(results, "seats")


def test_games_between_the_bots_decide_which_one_leads():
    mana_wins = {"characters.*.power.damage": 50, "game.power_cost": 8}
    strategies = ["random", "hoarder", "greedy"]
    apart = {"name": "apart", "strategies": strategies, "characters": ["brute", "rogue"]}
    mixed = apart | {"name": "mixed", "mix": True}
    results = results_of(set=mana_wins, games=500, tournament=[apart])
    assert results.strongest_first == ["greedy", "hoarder", "random"]
    results = results_of(set=mana_wins, games=500, tournament=[apart, mixed])
    assert results.strongest_first == ["hoarder", "greedy", "random"]
    assert results.findings[1].strategy == "hoarder"
    assert subjects(results, "strategies") == [("hoarder", "greedy", "random")]


def test_time_outs_are_flagged_and_real_values_are_not():
    results = triplets({"game.max_turns": 15, "assumed": False}, games=100)
    assert [finding.kind for finding in results.findings if finding.is_caveat] == ["timeouts"]


def test_games_that_nobody_wins_are_not_taken_for_balance():
    results = triplets({"game.max_turns": 1}, games=500)
    assert set(results.verdicts["verdict"]) == {"undecided"}
    assert "few games are won" in texts(results, "undecided")[0]
    assert not texts(results, "seats")


def test_a_variant_does_not_help_by_timing_every_game_out():
    variants = {"cut_short": {"game.max_turns": 1}}
    results = triplets({"characters.ada.power.damage": 30}, variants=variants, games=500)
    assert not texts(results, "helped")


def test_a_bot_that_always_wins_does_not_show_the_characters_to_be_balanced():
    tournament = {"characters": ["brute", "rogue"], "strategies": ["greedy", "random"], "mix": True}
    results = results_of(tournament=tournament, games=500, tolerance=0.05)
    assert set(results.verdicts["verdict"]) == {"undecided"}
    assert "few games are lost" in texts(results, "undecided")[0]


class Wordless(NullTranslations):
    """A language in which every message is the same."""

    def gettext(self, message):
        return "?"

    def ngettext(self, one, many, count):
        return "?"


def test_another_language_changes_every_finding_and_no_cell():
    tournament = {"strategies": ["greedy", "hoarder"]}
    played = Games(games=1_000, sweep={"game.start_mana.2": [0, 3]}, tournament=tournament)
    english = Results(played)
    with speaking(Wordless()):
        other = Results(played)
        assert other.answer  # Findings are worded at their first use.
    assert len(english.findings) > 5
    assert [f.kind for f in other.findings] == [f.kind for f in english.findings]
    assert set("".join(finding.text for finding in other.findings)) == {"?", " "}
    assert other.verdicts.equals(english.verdicts)
    assert all(table.equals(english.tables[name]) for name, table in other.tables.items())


@pytest.mark.parametrize(("tables", "times"), [([2], 0), ([2, 3], 1), ([3, 4], 1)])
def test_alliances_are_a_caveat_once_if_any_table_has_over_two_players(tables, times):
    cast = ["brute", "rogue", "healer", "mystic"]
    tournaments = [{"players": players, "characters": cast[:players]} for players in tables]
    findings = results_of(games=32, tournament=tournaments).findings
    said = [each.is_caveat for each in findings if "alliances and spite" in each.text]
    assert said == [True] * times
