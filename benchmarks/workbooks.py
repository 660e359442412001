"""The time to read a workbook of 200 cards, one to a row, and to save a change into it."""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

from .commands import REPEATS
from .isolation import isolated
from .rows import Row

TYPES, COPIES = 50, 4


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rules.xlsx")
        _write(file)
        first, again, saving = zip(
            *(isolated(seconds, str(file)) for _ in range(REPEATS)), strict=True
        )
    return [
        Row("read 200 cards, loading the libraries", first, "s", at_most=1),
        Row("read them again", again, "s", at_most=1),
        Row("save one changed number", saving, "s"),
    ]


def seconds(file: str) -> list[float]:
    from choc_sim import Rules

    Rules.default()
    times = [time.perf_counter()]
    for _ in range(2):
        rules = Rules.from_file(file)
        times.append(time.perf_counter())
    assert sum(card.count for card in rules.cards.values()) == TYPES * COPIES

    from choc_sim._game.saving.edited_files import edited_files

    edited_files(file, rules.changed({"cards.card 0.amount": 9}))
    times.append(time.perf_counter())
    return [after - before for before, after in pairwise(times)]


def _write(file: Path) -> None:
    from openpyxl import load_workbook

    from choc_sim import Rules
    from choc_sim._game.workbooks.writing import workbook_of

    file.write_bytes(workbook_of(Rules.default()))
    book = load_workbook(file)
    del book["Cards"]
    cards = book.create_sheet("Cartes")
    cards.append(["Nom", "Famille", "Valeur", "Effet", "Illustration"])
    for row in range(TYPES * COPIES):
        number = row // COPIES
        cards.append(
            [f"card {number}", "Attaque", 2, f"si vie <= {number} : inflige 1", f"{row}.png"]
        )
    book.save(file)
