"""Every sentence for people passes through the catalogue, so that it can be translated."""

import ast
import html
import re
from functools import cache
from gettext import NullTranslations
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim import Experiment, InputError, Rules
from choc_sim._base.messages import all_of, any_of, say, say_count, say_rate, speaking
from choc_sim._base.validation import Section
from choc_sim._commands.cli import app
from choc_sim._present.plots import Plots
from tests.analysis.runs import results_of
from tests.base.catalogue import PACKAGE, messages
from tests.present.cases import KEYS, PAIR, case

# How many of each function's first arguments are messages.
WORDING = {"say": 1, "say_count": 2, "to_say": 1}


@cache
def catalogue():
    """Each message, singular or plural, as a translator would get it."""
    forms = ((message,) if isinstance(message, str) else message for message in messages())
    return {form for each in forms for form in each}


@cache
def modules():
    """The syntax tree of each, by its name within the package."""
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in sorted(PACKAGE.rglob("*.py"))
    }


def calls(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            yield node.func.id, node


def fields(message):
    """With those inside a format, as in "{rate:.{digits}f}"."""
    for _, name, spec, _ in Formatter().parse(message):
        if name is not None:
            yield re.split(r"[.[]", name)[0]
            yield from fields(spec)


def messages_in(node, module):
    """Those that an argument may stand for: none if only a run can tell, None if it is built."""
    match node:
        case ast.Constant(str(message)) | ast.Call(ast.Name("to_say"), [ast.Constant(message)]):
            return [message]
        case ast.IfExp(_, one, other):
            both = [messages_in(one, module), messages_in(other, module)]
            return None if None in both else both[0] + both[1]
        case ast.Name(name) | ast.Subscript(ast.Name(name)) if name.isupper():
            value = getattr(import_module(f"choc_sim.{module}"), name)
            values = value.values() if isinstance(value, dict) else [value]
            return [each for each in values if isinstance(each, str)]
        case ast.JoinedStr() | ast.BinOp() | ast.Call(ast.Attribute(_, "format" | "join")):
            return None
    return []


def faults_of_wording(tree, module):
    for name, call in calls(tree):
        if name not in WORDING:
            continue
        found = [messages_in(argument, module) for argument in call.args[: WORDING[name]]]
        if None in found:
            yield call.lineno, "built from pieces"
            continue
        said = [message for each in found for message in each]
        given = {keyword.arg for keyword in call.keywords}
        used = set().union(*map(fields, said)) - ({"count"} if name == "say_count" else set())
        if not catalogue().issuperset(said):
            yield call.lineno, "not in the catalogue"
        elif name != "to_say" and said and None not in given and used != given:
            yield call.lineno, "other fields than keywords"


def test_every_message_is_extracted_and_gets_its_fields():
    assert {"Who beats whom?", "{count:,} games", "CHOC balance report"} <= catalogue()
    faults = [(name, *f) for name, tree in modules().items() for f in faults_of_wording(tree, name)]
    assert faults == []


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("say(f'seed {seed}')", "built from pieces"),
        ("say('seed ' + seed)", "built from pieces"),
        ("say('Nobody says this.')", "not in the catalogue"),
        ("say('seed {seed}')", "other fields than keywords"),
        ("say_count('{count:,} game', '{count:,} games', 2, seed=1)", "other fields than keywords"),
    ],
)
def test_each_fault_of_wording_is_found(code, fault):
    assert list(faults_of_wording(ast.parse(code), "")) == [(1, fault)]


def sections(base=Section):
    for section in base.__subclasses__():
        yield section
        yield from sections(section)


def test_what_a_missing_key_means_is_a_message():
    fields = [field for section in sections() for field in section.model_fields.values()]
    meanings = {field.description for field in fields if field.is_required()}
    assert "The first value." in meanings
    assert meanings - catalogue() == set()


def has_bare_words(node):
    match node:
        case ast.Constant(str(text)):
            return bool(re.search("[A-Za-z]{2}", text))
        case ast.JoinedStr(parts) | ast.BoolOp(_, parts):
            return any(map(has_bare_words, parts))
        case ast.BinOp(one, _, other) | ast.IfExp(_, one, other):
            return has_bare_words(one) or has_bare_words(other)
        case ast.Call(ast.Attribute(text, "format")):
            return has_bare_words(text)
    return False


def bare_errors(tree, errors):
    """The lines on which an error for users is made from text that is not a message."""
    return [
        call.lineno
        for name, call in calls(tree)
        if name in {*errors, "Mistake"}
        # A mistake's first argument is the key at fault.
        for argument in [
            *call.args[name == "Mistake" :][:1],
            *(keyword.value for keyword in call.keywords if keyword.arg == "message"),
        ]
        if has_bare_words(argument)
    ]


def test_no_error_for_users_is_made_from_bare_text():
    errors = {"InputError"}
    classes = [n for tree in modules().values() for n in ast.walk(tree) if type(n) is ast.ClassDef]
    while more := {c.name for c in classes if errors & set(map(ast.unparse, c.bases))} - errors:
        errors |= more
    assert "BotError" in errors
    found = {name: bare_errors(tree, errors) for name, tree in modules().items()}
    assert {name: at for name, at in found.items() if at} == {}


@pytest.mark.parametrize(
    ("code", "is_bare"),
    [
        ("InputError('No file.')", True),
        ("InputError(say('No file.') + f' Try {other}.')", True),
        ("Mistake(('game',), 'too many' if many else say('none'))", True),
        ("Mistake(key, message=f'not {value}')", True),
        ("InputError(f'{file}: {error}')", False),
        ("Mistake(('game',), say('too many'), 'gmae')", False),
    ],
)
def test_bare_text_is_told_from_a_message(code, is_bare):
    assert bool(bare_errors(ast.parse(code), {"InputError"})) == is_bare


class Cyrillic(NullTranslations):
    """Rewrites the catalogue's messages in another alphabet, so that any English stands out."""

    LETTER = "\N{CYRILLIC SMALL LETTER GHE}"
    FIELD_TAG_OR_LETTER = re.compile(r"(\{\{|\{(?:[^{}]|\{\w+\})*\}|%\(\w+\)s|</?\w+>)|[A-Za-z]")

    def gettext(self, message):
        if message not in catalogue():
            return message
        return self.FIELD_TAG_OR_LETTER.sub(lambda found: found[1] or self.LETTER, message)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


def test_a_catalogue_words_only_its_own_block():
    with speaking(Cyrillic()):
        assert say("seed {seed}", seed=7) == f"{Cyrillic.LETTER * 4} 7"
    assert say_count("{count:,} game", "{count:,} games", 1_000) == "1,000 games"
    assert [all_of("abc"), any_of("ab"), all_of("a"), any_of("")] == [
        "a, b and c",
        "a or b",
        "a",
        "",
    ]


@pytest.mark.parametrize(
    ("rate", "said"),
    [(0.99975, ">99.9"), (0.00025, "<0.1"), (1, "100.0"), (0, "0.0"), (0.9994, "99.9")],
)
def test_only_a_sure_thing_is_said_to_be_one(rate, said):
    assert (say_rate(rate), say("{rate:.1%}", rate=rate)) == (said, f"{said}%")


def test_a_loss_that_rounds_to_nothing_has_no_minus():
    assert say("{a:+.1f} {b:+.1f} {c:.0%}", a=-0.04, b=-0.06, c=-0.001) == "+0.0 -0.1 0%"


def test_a_rate_near_an_end_keeps_its_decimals_and_width():
    assert say("{low:.0%}|{high:8.2%}", low=0.004, high=0.99999) == "<1%| >99.99%"


def words(text):
    return set(re.findall(r"[A-Za-z_]{2,}", text))


def english(text, *own):
    """The words that are neither users' names, nor paths or files, nor found in `own`."""
    assert Cyrillic.LETTER in text
    rules = Rules.default()
    names = [rules.name, *rules.characters, *rules.cards, "baseline", "greedy", "hoarder", "random"]
    return words(re.sub(r"\w+(\.[A-Za-z_]+)+|\w*…\w*", "", text)) - words(str([names, own]))


def read(page):
    """What a page shows or reads aloud, but for code."""
    labels = re.findall('aria-label="(.*?)"', page)
    shown = re.sub(r"(?s)<(style|script|pre|code)\b.*?</\1>|<.*?>", " ", page)
    return html.unescape(" ".join([shown, *labels]))


OWN_NAMES = ["duels", "meeting", "table", "frail", "same", "saver", "Zorg"]
RUNS = {
    "full": KEYS["full"] | {"card_worth": False},
    "worth": {"card_worth": True, "tournament": [{"name": "duels", "characters": PAIR}]},
    "exact seats": KEYS["exact seats"]
    | {"tournament": [{"name": "duels", **KEYS["exact seats"]["tournament"][0]}]},
    "partial, two paths and time-outs": {
        "count": lambda variant, lineup, blank: 40,
        "sweep": {"game.power_cost": range(1, 14), "game.max_turns": [500, 2]},
        "tournament": [{"name": "duels", "characters": PAIR}],
    },
}


@pytest.mark.parametrize("name", RUNS)
def test_no_english_is_left_in_a_report_its_figures_or_the_summary(name, tmp_path):
    with speaking(Cyrillic()):
        results = results_of(title="Zorg", games=200, **RUNS[name])
        results.save(tmp_path)
        texts = [repr(results), read(results._repr_html_())]
    files = [tmp_path / "report.html", *tmp_path.glob("figures/*.svg")]
    assert len(files) > 4
    texts += [read(file.read_text(encoding="utf-8")) for file in files]
    assert set().union(*(english(text, OWN_NAMES, "SVG") for text in texts)) == set()


def test_tables_are_the_same_in_any_language():
    with speaking(Cyrillic()):
        results = results_of(games=200, **KEYS["plain"])
    for name in [*results.tables, "verdicts"]:
        assert getattr(results, name).equals(getattr(case("plain"), name)), name


@pytest.mark.parametrize(
    "command",
    ["", *(command.callback.__name__ for command in app.registered_commands)],
)
def test_no_english_is_left_in_the_help_but_typers_own(command):
    with speaking(Cyrillic()):
        text = CliRunner().invoke(app, [*command.split(), "--help"]).stdout
    typers = "Usage Arguments Options Commands path required Show this message and exit"
    text = re.sub(r"(?m)^Usage.*|--[\w-]+|\b[A-Z]+\b|^  \w+ ", "", text)
    assert english(text, typers) == set()


def keys_of_files():
    """What users type in a file, which a message may quote."""
    schemas = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.glob("schemas/*.json"))
    return [re.findall(r'"(\w+)"', schemas), list(Rules.default().series), "true false vs"]


EXPERIMENT = """title = "Zorg"
sweep = { "game.max_turns" = [500, 2] }
variants = { same = { "game.rolls" = 3 } }
bots = { saver = { strategy = "hoarder" } }
tournament = [{ name = "duels", characters = ["brute", "healer"] }]
"""


@pytest.mark.parametrize("kind", ["rules", "experiment"])
def test_no_english_is_left_in_what_check_says(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = (PACKAGE / "_game" / "choc.toml").read_bytes()
    Path("mine.toml").write_bytes(rules if kind == "rules" else EXPERIMENT.encode())
    with speaking(Cyrillic()):
        result = CliRunner().invoke(app, ["check", "mine.toml"])
    assert result.exit_code == 0
    assert english(result.stdout, OWN_NAMES, keys_of_files(), "TOML") == set()


def from_text(text):
    Path("mine.toml").write_text(text, encoding="utf-8")
    return Experiment.from_file("mine.toml")


MISTAKES = {
    "no file": lambda: Rules.from_file("mine.toml"),
    "syntax": lambda: from_text("games = = 3"),
    "several keys": lambda: from_text("Zorg = 1\ngames = -1\n[[tournament]]\nplayers = 9"),
    "a missing key": lambda: from_text("sweep = { 'game.rolls' = { min = 1 } }"),
    "a long list": lambda: Rules.default().changed({"characters.brute.defence": [{}] * 7}),
    "a name": lambda: from_text("[[tournament]]\ncharacters = ['brute', 'Zorg']"),
    "a path": lambda: Rules.default().changed({"game.Zorg": 4}),
    "a value": lambda: Rules.default().changed({"game.rolls": "Zorg"}),
}
OTHER_ERRORS = {
    "no run": lambda: choc_sim.load("Zorg"),
    "a plot": lambda: Plots(case("plain")._analysed, "none").gap_map(),
    "a game": lambda: choc_sim.replay(case("plain"), tournament="Zorg"),
}


@pytest.mark.parametrize("name", [*MISTAKES, *OTHER_ERRORS])
def test_no_english_is_left_in_an_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case("plain")  # Its findings are kept for other tests, and must be in English.
    with speaking(Cyrillic()), pytest.raises(InputError) as raised:
        (MISTAKES | OTHER_ERRORS)[name]()
    own = [*OWN_NAMES, *case("plain").summary["tournament"]]
    assert english(str(raised.value), own, keys_of_files(), "TOML") == set()
