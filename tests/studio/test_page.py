"""What can be checked of the page without running it. `make test` also checks its types."""

import re

from choc_sim._studio.phrases import PHRASES
from choc_sim._studio.routes import PAGE

SCRIPTS = "".join(path.read_text(encoding="utf-8") for path in sorted(PAGE.rglob("*.js")))


def test_the_pages_messages_are_those_of_the_catalogue():
    calls = re.findall(r'(?<!function )\bsay\(\s*(?:"([^"]*)")?', SCRIPTS)
    assert sorted(set(calls)) == sorted(PHRASES)
    assert not any(re.search(r"\{\w*[^\w}]", phrase) for phrase in PHRASES)


def test_it_never_makes_markup_or_code_of_a_text():
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|\beval\b|new Function", SCRIPTS)
