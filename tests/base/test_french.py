"""The French catalogue is whole, and each way of choosing the language reaches it."""

import re
from string import Formatter

import pytest

import choc_sim
from choc_sim import Experiment, InputError, Rules
from choc_sim._base.languages import in_language
from choc_sim._base.messages import say, say_count, say_number, say_rate
from choc_sim._game.language.grammar import parse
from tests.base.catalogue import messages, translations
from tests.commands.tune.duels import command

FRENCH = translations("fr")
DUEL = 'games = 300\n[[tournament]]\ncharacters = ["brute", "guardian"]\n'
# Too common in English to be missing from any sentence that was left in it.
ENGLISH_WORDS = re.compile(r"\b(the|and|of|is|with|than|wins|games)\b(?![=_.]\w| =)")


def forms(message):
    return (message,) if isinstance(message, str) else message


def fields(message):
    if "%(" in message:
        return set(re.findall(r"%\((\w+)\)s", message))
    return set(re.findall(r"(?<!\{)\{(\w+)", message))


def test_every_message_has_a_translation():
    missing = [message for message in messages() if not all(forms(FRENCH.get(message, "")))]
    assert missing == [], "run python -m tests.base.catalogue, and fill them in"
    assert FRENCH.keys() == messages().keys()


def test_a_translation_has_the_fields_of_its_message():
    for message, french in FRENCH.items():
        english = set().union(*map(fields, forms(message))) - {"count"}
        for form in forms(french):
            assert fields(form) - {"count"} == english, form
            assert re.findall(r"</?\w+>", form) == re.findall(r"</?\w+>", forms(message)[0]), form
            if english and "%(" not in form:
                assert list(Formatter().parse(form))


def test_the_sentences_that_french_messages_suggest_can_be_typed():
    verbs = "gagne|perd|inflige|perce|si|peut|adversaire|vole"
    quoted = re.compile(rf'"((?:{verbs}) [^"{{]+)"')
    sentences = {each for french in FRENCH.values() for each in quoted.findall(forms(french)[0])}
    assert len(sentences) > 30
    for sentence in sentences:
        assert parse(sentence, ("poison",)).effect.steps


def test_numbers_and_plurals_are_french():
    with in_language("fr"):
        said = [say_number(0.534, ".1%"), say_rate(0.99999), say("{games:,}", games=12_000)]
        cards = [say_count("{count:,} card", "{count:,} cards", count) for count in (0, 1, 2)]
    assert [each.replace("\xa0", " ") for each in said] == ["53,4 %", ">99,9", "12 000"]
    assert cards == ["0 carte", "1 carte", "2 cartes"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    (folder / "duel.toml").write_text(DUEL, encoding="utf-8")
    ran = command("run", folder / "duel.toml", "--out", folder / "out", "--jobs=1", "--lang=fr")
    assert "Rapport" in ran.stdout
    said = ran.stdout.replace(Rules.default().name, "").replace(str(folder), "")
    assert not ENGLISH_WORDS.search(said)
    return folder


def test_a_folder_keeps_its_language_unless_another_is_chosen(folder):
    page = (folder / "out" / "report.html").read_text(encoding="utf-8")
    assert '<html lang="fr">' in page
    assert "Mise en place" in command("replay", folder / "out").stdout
    assert "Set-up" in command("replay", folder / "out", "--lang", "en").stdout
    results = choc_sim.load(folder / "out")
    assert "parties" in repr(results)
    assert "Mise en place" in str(choc_sim.replay(results))
    assert not ENGLISH_WORDS.search(results.plot.characters().get_xlabel())
    assert "games" in repr(choc_sim.load(folder / "out", language="en"))


def test_tables_do_not_change_with_the_language(folder, tmp_path):
    choc_sim.run(folder / "duel.toml", out=tmp_path, jobs=1)
    tables = list(tmp_path.glob("*.csv"))
    assert len(tables) >= 10
    for table in tables:
        assert table.read_bytes() == (folder / "out" / table.name).read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_french_file_is_refused_in_french_even_if_it_cannot_be_parsed(tmp_path, encoding):
    (file := tmp_path / "duel.toml").write_text('language = "fr"\ngames = = 3', encoding=encoding)
    assert "Erreur" in command("check", file).stderr
    assert "Error" in command("check", file, "--lang", "en").stderr
    with pytest.raises(InputError, match="TOML incorrect"):
        Experiment.from_file(file)


def test_another_language_is_refused(folder):
    refused = command("check", folder / "duel.toml", "--lang", "de")
    assert (refused.exit_code, refused.stderr) == (
        2,
        'Error: "de" is not a language. Allowed: en, fr.\n',
    )


def test_a_french_project_is_the_same_game(tmp_path):
    assert command("init", tmp_path, "--lang", "fr").exit_code == 0
    assert Rules.from_file(tmp_path / "rules.xlsx") == Rules.default()
    assert Rules.from_file(tmp_path / "rules.toml") == Rules.default()
    assert "# Le plateau" in (tmp_path / "rules.toml").read_text(encoding="utf-8")
    experiments = {
        path.stem: Experiment.from_file(path) for path in tmp_path.glob("experiments/*.toml")
    }
    assert {each.language for each in experiments.values()} == {"fr"}
    assert experiments["power_cost"].title.startswith("Combien le pouvoir")
