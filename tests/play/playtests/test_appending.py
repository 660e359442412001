"""Adding a game to a log."""

from datetime import date
from gettext import NullTranslations

import pytest

from choc_sim import InputError
from choc_sim._base.messages import speaking
from choc_sim._play.playtests.appending import append_game
from choc_sim._play.playtests.log import Game
from choc_sim._play.playtests.reading import read_log

CHARACTERS = ["brute", "healer", "rogue"]
DUEL = Game(("brute", "healer"), 1, ("A", "B"), length=17, life=4)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.csv"


def add(log, *games):
    for game in games:
        append_game(log, game, CHARACTERS, date(2024, 3, 1))


def test_a_new_log_reads_back_whatever_the_names(log):
    games = [
        DUEL,
        Game(("brute", "brute"), 1, ("A", "A")),
        Game(("brute", "healer"), 0, ("healer", "1")),
        Game(("brute", "healer"), 0, ("draw", '=1+1,"x";')),
        Game(("brute", "healer"), None, ("A", "a;=1+1;b"), length=30),
        Game(("brute", "healer", "rogue", "brute"), 3, ("", "", "", "")),
    ]
    add(log, *games)
    assert read_log(log, CHARACTERS).games == games
    lines = log.read_text(encoding="utf-8-sig").splitlines()
    assert lines[0].startswith("date,player 1,character 1,player 2,character 2,winner,turns,life")
    assert lines[1].rstrip(",") == "2024-03-01,A,brute,B,healer,B,17,4"
    assert "\"'=1+1" in lines[4]
    assert "a;'=1+1;b" in lines[5]


def test_headers_are_in_the_readers_language_if_they_read_back(log):
    class French(NullTranslations):
        def gettext(self, message):
            known = {"player {seat}": "joueur {seat}", "winner": "vainqueur", "turns": "coups"}
            return known.get(message, message)

    with speaking(French()):
        add(log, DUEL)
    assert "joueur 2,character 2,vainqueur,turns" in log.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_a_log_keeps_its_own_columns_separator_and_encoding(log, encoding):
    before = (
        "Soirée\r\nHéros gagnant;avis;Héros1;Héros2;Commence;Manches\r\nrogue;é;rogue;brute;2;9"
    )
    log.write_bytes(before.encode(encoding))
    add(log, DUEL)
    assert log.read_bytes() == f"{before}\r\nhealer;;brute;healer;brute;9\r\n".encode(encoding)


def test_a_log_gets_the_seats_that_it_lacks_in_its_own_words(log):
    log.write_text("J1;J2;Gagnant\nbrute;rogue;1\n", encoding="utf-8")
    add(log, Game(("brute", "healer", "rogue"), 2, ("A", "B", "C")))
    expected = "J1;J2;Gagnant;J3\nbrute;rogue;1;\nbrute;healer;rogue;rogue\n"
    assert log.read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(("name", "message"), [("cards.csv", "headers"), ("log.xlsx", "workbook")])
def test_another_file_is_left_as_it_is(tmp_path, name, message):
    (tmp_path / name).write_text("name,count\njab,8\n")
    with pytest.raises(InputError, match=message):
        add(tmp_path / name, DUEL)
    assert (tmp_path / name).read_text() == "name,count\njab,8\n"
