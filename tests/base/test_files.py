"""Reading a file however it was saved, and writing one whole."""

import os
import unicodedata

import pytest

from choc_sim import InputError
from choc_sim._base import limits
from choc_sim._base.files import decoded, encoded_like, read_toml, write_atomically
from choc_sim._base.toml_lexer import definitions

TEXT = 'title = "Épée et cœur"\n[cards."fée"]\ncount = 5\n'
DATA = {"title": "Épée et cœur", "cards": {"fée": {"count": 5}}}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "file.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_toml(path)[0]

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_encoding_and_line_ending_reads_alike(read, encoding, newline):
    assert read(TEXT.replace("\n", newline).encode(encoding)) == DATA


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace('"fée"', "fée"),
        TEXT.replace(" = ", "\u00a0=\u202f"),
        TEXT + "\x1a",
        TEXT.replace("[", "\ufeff[").replace("5", "5\u200b"),
    ],
)
def test_what_has_one_meaning_is_mended(read, text):
    assert read(text) == DATA


def test_mending_leaves_texts_and_comments_alone(read):
    text = "a.*.b = TRUE  # “x” = 1,5 C:\\x\nc = \"True “é” 1,5\\n\"\nd = 'C:\\new.toml'\n"
    assert read(text) == {"a": {"*": {"b": True}}, "c": "True “é” 1,5\n", "d": "C:\\new.toml"}


SLIPS = {
    "title = “x”": "curly quotes",
    "name = « x »": "curly quotes",
    "precision = 0,002": "decimal comma",
    "a = { damage = 2,5 }": "decimal comma",
    "games = 50 000": "separator",
    "most = 50.000": "thousands",
    "tolerance = 2%": "percentage",
    'rules = "C:\\Users\\rules.toml"': "backslash",
    'other = "..\\rules.toml"': "backslash",
    "mix = oui": "true or false",
    "black knight = 1": "spaces",
    "grande épée = 1": "spaces",
    "l'épée = 1": "apostrophe",
    "hand_size = 03": "start with 0",
    "list = [1; 2]": "semicolon",
    'open = "x': "closing quote",
    "rolls : 3": "colon",
    "```toml": "Markdown",
}


@pytest.mark.parametrize(("line", "cause"), SLIPS.items())
def test_a_slip_is_named_with_its_line(read, line, cause):
    with pytest.raises(InputError, match=f"file.toml: line 2: .*{cause}") as refusal:
        read(f"seed = 1\n{line}\nlast = 1\n")
    assert line in str(refusal.value)


def test_all_slips_are_listed_at_once(read):
    with pytest.raises(InputError, match=f"has {len(SLIPS) + 1} mistakes"):
        read("\n".join(["twice = 1", "twice = 2", *SLIPS]))


def test_a_broken_line_of_a_long_list_does_not_blame_the_next(read):
    with pytest.raises(InputError, match=r"file.toml: line 1: curly"):
        read('list = [“a”,\n  "b",\n]\n')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("#" * (limits.FILE_BYTES + 1), "too large"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ("a = " + "9" * 10_000, "thousands of digits"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not text"),
        (b"\xff\xfetitle = '\xe9'", "not text"),
    ],
    ids=range(6),
)
def test_what_is_no_small_text_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_byte_of_another_encoding_gets_its_line_and_garbles_no_name(read, mark):
    with pytest.raises(InputError, match=r"line 4 has a letter in another encoding.*# d\?j"):
        read(mark + TEXT.encode() + "# déjà\n".encode("cp1252"))


def test_french_punctuation_in_windows_1252_is_not_taken_for_utf_8(read):
    assert read(("# QUANTITÉ\u00a0:\n# «\u00a0été\u00a0»\n" + TEXT).encode("cp1252")) == DATA


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize(
    "text", ["épée", "éclair", "Éclair", "Château", "flèche", "rôdeur", "Dégâts;maître;« ça »"]
)
def test_french_is_read_and_written_back_in_each_encoding_of_excel(text, encoding):
    content = text.encode(encoding) + (b"\r" if encoding == "mac_roman" else b"\r\n")
    assert decoded(content) == f"{text}\n"
    assert encoded_like(content, f"{text}\n") == content


def test_a_curly_apostrophe_in_mac_roman_is_not_taken_for_utf_8():
    assert decoded("l\u2019épée".encode("mac_roman")) == "l\u2019épée"


@pytest.mark.parametrize(
    "text", ["Žofia", "Žižka", "Šárka", "bon… “mot”", "CHOC™", "• a", "señor", "5 €"]
)
def test_windows_1252_is_not_taken_for_an_older_encoding(text):
    assert decoded(text.encode("cp1252")) == text


def test_a_path_is_found_in_any_case_form_and_slash(tmp_path):
    (tmp_path / "Mes règles").mkdir()
    (tmp_path / "Mes règles" / "été.toml").write_text("a = 1")
    written = unicodedata.normalize("NFD", "MES RÈGLES\\Été.toml")
    assert read_toml(tmp_path / written)[0] == {"a": 1}


def test_a_missing_file_suggests_the_one_that_notepad_renamed(tmp_path):
    (tmp_path / "rules.toml.txt").touch()
    with pytest.raises(InputError, match=r'does not exist. Did you mean "rules.toml.txt"'):
        read_toml(tmp_path / "rules.toml")


def test_every_key_has_its_line():
    text = '''# a = [
"x.y".z = """
[no]
"""
[[t]]
die = [{},
  { block = 1 }, [2,
  3]]
[[t]]
n = 1.5
[t2.u]
v = { a.b = 1, c = 2 }
'''
    lines = {".".join(key): token.line for key, token in reversed(list(definitions(text)))}
    expected = {"x.y.z": 2, "t.1": 5, "t.1.die.2.block": 7, "t.1.die.3.2": 8, "t.2.n": 10}
    expected |= {"t2.u": 11, "t2.u.v.a.b": 12, "t2.u.v.c": 12}
    assert {key: lines.get(key) for key in expected} == expected
    assert "no" not in lines


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "new" / "table.csv"
    write_atomically(path, b"old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*table\.csv"):
        write_atomically(path, b"new")
    assert [(file, file.read_bytes()) for file in path.parent.iterdir()] == [(path, b"old")]
