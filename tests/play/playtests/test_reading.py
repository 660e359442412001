"""Logs of real games, as people keep them."""

from datetime import date

import pytest
from openpyxl import Workbook

from choc_sim import InputError
from choc_sim._play.playtests.log import Game, Log
from choc_sim._play.playtests.reading import read_log

ELOISE = "Éloïse l'Empoisonneuse"
CHARACTERS = ["brute", "healer", "rogue", "black_knight", ELOISE]
FRENCH = "date;joueur1;héros1;joueur2;héros2;vainqueur"
DUEL = Game(("brute", "healer"), 1, ("A", "B"))
NAMELESS = DUEL._replace(players=("", ""))


@pytest.fixture
def read(tmp_path):
    def read(*lines, encoding="utf-8", characters=CHARACTERS, **options):
        (tmp_path / "log.csv").write_bytes("\n".join(lines).encode(encoding))
        return read_log(tmp_path / "log.csv", characters, **options)

    return read


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (FRENCH, "01/02/2024;A;brute;B;healer;B"),
        (FRENCH, "samedi soir; A ;BRUTE;B;Healer; b"),
        (FRENCH, ";A;brute;B;healer;healer"),
        (FRENCH, "45321;A;brute;B;healer;2"),
        (FRENCH, "?;A;brute;B;healer;J2"),
        (FRENCH, "-;A;brute;B;healer;Joueur 2"),
        ("WINNER,Character 2,Player 2,Character 1,Player 1", "seat 2,healer,B,brute,A"),
        ("p1\tp1_hero\tp2\tp2_hero\tresult", "A\tbrute\tB\thealer\tB"),
        ("Joueur A;Perso A;Joueur B;Perso B;Gagnant", "A;brute;B;healer;B"),
        ("J1;Héros J1;J2;Héros J2;J3;Héros J3;Vainqueur", "A;brute;B;healer;-;;B"),
        ("joueur1;héros1;joueur2;héros2;joueur3;héros3;vainqueur", "A;brute;;;B;healer;3"),
        (f"{FRENCH};Manche;joueurs;durée;avis", "x;A;brute;B;healer;B;2;2;25 min;bien"),
        (f"{FRENCH};héros gagnant", "x;A;brute;B;healer;B;healer"),
        (f"{FRENCH};résultat", "x;A;brute;B;healer;B;12-0"),
    ],
)
def test_the_same_game_in_any_layout(read, header, row):
    assert read("Soirée du club", "", header, row, "", encoding="cp1252").games == [DUEL]


@pytest.mark.parametrize(
    "lines",
    [
        ("hero1,hero2,winner", "brute,healer,healer"),
        ("player 1,player 2,winner", "brute,healer,2"),
        ("hero A,hero B,winner", "brute,healer,B"),
    ],
)
def test_players_need_no_names(read, lines):
    assert read(*lines).games == [NAMELESS]


def test_names_are_known_without_case_accents_or_punctuation(read):
    rows = "x;Zoé;eloise l\u2019empoisonneuse;B;Black Knight;zoe", "x;ZOE;brute;B;rogue;B"
    first, second = read(FRENCH, *rows).games
    assert first == Game((ELOISE, "black_knight"), 0, ("Zoé", "B"))
    assert second.players == ("Zoé", "B")


def test_accents_count_where_they_tell_characters_apart(read):
    log = read("hero1,hero2,winner", "Mur,mûr,mûr", characters=["mur", "mûr"])
    assert log.games[0][:2] == (("mur", "mûr"), 1)


def test_draws_are_games_and_unfinished_games_are_listed(read):
    results = ["Match nul", "égalité", "draw", "abandon", "", "?", "A"]
    rows = [f"x;A;brute;B;healer;{result}" for result in results]
    log = read(f"{FRENCH};lieu", *rows, "Total;;;;;7", "demain;;;;;;club")
    assert [game.winner for game in log.games] == [None, None, None, 0]
    assert (log.rows, log.unfinished, log.other_rows) == ([2, 3, 4, 8], [5, 6, 7], [9, 10])
    assert log.other_columns == ['"lieu"']


def test_a_result_beside_the_winner_tells_of_draws_and_games_given_up(read):
    rows = "x;A;brute;B;healer;;nul;20", "x;A;brute;B;healer;B;forfait;4"
    drawn, given_up = read(f"{FRENCH};résultat;tours", *rows).games
    assert (drawn.winner, drawn.length, given_up.winner, given_up.length) == (None, 20, 1, None)


@pytest.mark.parametrize(
    ("header", "cells", "length", "life", "unit"),
    [
        ("Nb de tours;PV restants", "17,0;12", 17, 12, "turns"),
        ("turns;life left", "17 turns;?", 17, None, "turns"),
        ("tours de table;vie1;vie2", "9;-3;12", 9, 12, "rounds"),
        ("rounds;round", "9;1", 9, None, "rounds"),
        ("round;vie du vainqueur", "1;12", None, 12, "turns"),
    ],
)
def test_length_and_life(read, header, cells, length, life, unit):
    log = read(f"{FRENCH};{header}", f"x;A;brute;B;healer;B;{cells}")
    assert (log.games[0].length, log.games[0].life, log.unit) == (length, life, unit)


@pytest.mark.parametrize(
    ("header", "cells", "first"),
    [
        ("qui commence", "B", 1),
        ("first player", "healer", 1),
        ("premier", "1", 0),
        ("starter", "", None),
        ("commence1;commence2", ";x", 1),
        ("J1 commence", "non", 1),
        ("p1 first;p2 first", "TRUE;FALSE", 0),
        ("commence1;commence2", ";", None),
    ],
)
def test_a_column_says_who_started(read, header, cells, first):
    assert read(f"{FRENCH};{header}", f"x;A;brute;B;healer;B;{cells}").games[0].first == first


def test_without_an_order_nobody_is_known_to_have_started(read):
    assert read(FRENCH, "x;A;brute;B;healer;B", is_ordered=False).games[0].first is None


@pytest.mark.parametrize(
    ("is_ordered", "first", "seatings"),
    [
        (True, 1, "bca"),
        (True, None, "abc bca cab"),
        (False, 1, "bac bca"),
        (False, None, "abc acb bac bca cab cba"),
    ],
)
def test_the_seatings_that_a_game_may_have_had(is_ordered, first, seatings):
    game = Game(tuple("abc"), 0, first=first)
    assert Log([game], is_ordered=is_ordered).seatings(game) == tuple(map(tuple, seatings.split()))


@pytest.mark.parametrize(
    ("more", "row", "message"),
    [
        ("", "A;brute;B;brute;brute", 'F: "brute" sits more than once.*"player 1" or "player 2"'),
        ("", "Healer;brute;B;healer;healer", 'more than one meaning.*"winning character"'),
        ("", "2;brute;1;healer;1", 'more than one meaning.*"winning seat"'),
        ("", "Nul;brute;B;healer;nul", "more than one meaning"),
        ("", "A;brute;B;healer;rogue", '"rogue" is no player, character or seat of this game'),
        ("", "A;brute;B;healer;0", "Allowed: A, brute, B, healer, 1, 2, draw, abandoned"),
        (
            "",
            "A;brute;B;heeler;A",
            'E: the rules have no character "heeler". Did you mean "healer"',
        ),
        ("", "A;eloise;B;healer;A", f'Did you mean "{ELOISE}"'),
        ("", "A;brute;B;;A", '"B" has no character. Write it under "héros2"'),
        ("", "A;brute;;;A", "has 1 character"),
        (";héros3;héros4;héros5", "A;brute;B;brute;A;brute;brute;brute", "has 5 characters"),
        (";héros gagnant", "A;brute;B;healer;A;healer", "not the same seat"),
        (";résultat", "A;brute;B;healer;A;nul", "a draw has no winner"),
        (";tours", "A;brute;B;healer;A;environ 15", "not a whole number"),
        (";tours", "A;brute;B;healer;A;0", "cannot last 0"),
        (";vie1;vie2", "A;brute;B;healer;A;0;12", "winner cannot have 0 life"),
        (";commence1;commence2", "A;brute;B;healer;A;x;x", "only one player starts"),
        (";commence1", "A;brute;B;healer;A;bof", "neither yes nor no"),
        ("", "A;brute;B;healer;A;17", "more cells than the header"),
    ],
)
def test_what_is_unclear_is_refused_with_its_row(read, more, row, message):
    sound = "x;A;brute;B;healer;B" + ";" * more.count(";")
    with pytest.raises(InputError, match=f"log.csv: row 3, column .*{message}"):
        read(FRENCH + more, sound, f"x;{row}")


@pytest.mark.parametrize(
    ("header", "row", "winner"),
    [
        ("vainqueur", "A;brute;B;brute;B", 1),
        ("vainqueur", "Healer;brute;B;healer;player 1", 0),
        ("vainqueur", "Brute;brute;B;healer;brute", 0),
        ("winning player", "Healer;brute;B;healer;healer", 0),
        ("winning player", "Nul;brute;B;healer;nul", 0),
        ("vainqueur (héros)", "Healer;brute;B;healer;healer", 1),
        ("winning character", "A;brute;B;brute;player 2", 1),
        ("winning seat", "2;brute;1;healer;1", 0),
    ],
)
def test_each_remedy_works(read, header, row, winner):
    assert read(f"joueur1;héros1;joueur2;héros2;{header}", row).games[0].winner == winner


def test_all_mistakes_are_listed_and_an_unknown_name_once(read):
    with pytest.raises(InputError) as raised:
        read(FRENCH, *["x;A;brutte;B;healer;A"] * 3, "x;A;brute;B;healer;C")
    heading, name, winner = str(raised.value).splitlines()
    assert heading.endswith("has 2 mistakes:")
    assert name.startswith("  row 2, column C:")
    assert name.endswith("It is in 2 more rows.")
    assert winner.startswith("  row 5, column F:")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([""], "no row has the headers"),
        (["héros1;héros2", "brute;healer"], "character 1, character 2, winner"),
        ([FRENCH], "no finished game"),
        (["joueur1;joueur2;vainqueur", "A;B;A"], "no column holds characters"),
        ([f"{FRENCH};personage3", "x;A;brute;B;healer;A;rogue"], 'Did you mean "personnage 3"'),
        ([f"{FRENCH};gagnant", "x;A;brute;B;healer;A;B"], "means the same as"),
    ],
)
def test_a_file_that_is_no_log(read, lines, message):
    with pytest.raises(InputError, match=message):
        read(*lines)


def test_a_workbook_with_its_games_on_one_sheet_or_several(tmp_path):
    book, path = Workbook(), tmp_path / "log.xlsx"
    book.active.append(["Notes"])
    for name in "mars", "avril":
        sheet = book.create_sheet(name)
        sheet.append([*FRENCH.split(";"), "tours"])
        sheet.append([date(2024, 3, 1), "A", "brute", "B", "healer", 2.0, len(name)])
        book.save(path)
        if name == "mars":
            assert read_log(path, CHARACTERS).games == [DUEL._replace(length=4)]
    with pytest.raises(InputError, match='"mars" and "avril" each hold games'):
        read_log(path, CHARACTERS)
    assert read_log(path, CHARACTERS, sheet="Avril").games == [DUEL._replace(length=5)]
    with pytest.raises(InputError, match='sheet "mars", row 2, column E'):
        read_log(path, ["brute"], sheet="mars")
