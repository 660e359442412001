"""Pins the outcomes of seeded games. After raising ENGINE_VERSION: python -m tests.play.pinning

It also stores a run in the present format, unless there is one: that is written once, for ever.
"""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import choc_sim
from choc_sim._game.tally import TallyLayout
from choc_sim._play.folder import STORE_NAME
from choc_sim._play.keys import schedule
from choc_sim._play.planning import make_plan
from choc_sim._play.runner import Runner
from choc_sim._play.store import FORMAT, FORMAT_1_LAYOUT
from choc_sim._version import ENGINE_VERSION

HERE = Path(__file__).parent
PINNED = HERE / "pinned.json"
FIXED_LAYOUT = TallyLayout.from_json(json.loads(FORMAT_1_LAYOUT))


def outcomes():
    """A digest of all that is tallied, for each variant and tournament."""
    digests = {}
    for plan in map(make_plan, sorted(HERE.glob("pinned*.toml"))):
        with Runner(jobs=1, quiet=True) as runner:
            played = runner.play(plan)
        for variant, tournament, blank in schedule(plan):
            digest = digests.setdefault(f"{variant.name}: {tournament.name}", hashlib.sha256())
            tally = played.tallies(variant, tournament, blank)
            # In a layout that never changes, so that one more counter is no change of outcome.
            fixed = FIXED_LAYOUT.resized(seats=tally.players, cards=tally.cards)
            digest.update(tally.layout.rearranged(tally.counts, fixed).astype("<i8").tobytes())
    return {name: digest.hexdigest()[:16] for name, digest in digests.items()}


def counts(results):
    """What a stored run must still give, however the statistics drawn from it are refined."""
    lineups = results.matchups[["variant", "lineup", "games", "wins", "draws", "mean_turns"]]
    cards = results.cards[["variant", "card", "plays_per_game", "dealt_win_rate", "worth"]]
    tables = lineups, cards, results.lengths[["variant", "turns", "games"]]
    return "\n".join(
        table.to_csv(index=False, float_format="%.4f") for table in tables
    ).splitlines()


def stored_experiment(version):
    """The run in the folder of that format. Each carries on the one before, with more games."""
    return choc_sim.Experiment(
        games=40 * version,
        card_worth=True,
        set={f"cards.{name}.count": 0 for name in list(choc_sim.Rules.default().cards)[3:]},
        sweep={"game.power_cost": [4, 5]},
        tournament=[{"seats": ["brute:greedy", "rogue:hoarder"]}],
    )


def store_a_run(folder):
    with tempfile.TemporaryDirectory() as out:
        shutil.copy(HERE / f"format_{FORMAT - 1}" / STORE_NAME, out)
        results = choc_sim.run(stored_experiment(FORMAT), out=out, jobs=1)
        folder.mkdir()
        shutil.copy(Path(out, STORE_NAME), folder)
    (folder / "counts.txt").write_text("\n".join(counts(results)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    pinned = {"engine_version": ENGINE_VERSION, "outcomes": outcomes()}
    before = json.loads(PINNED.read_bytes()) if PINNED.exists() else pinned
    if before != pinned and before["engine_version"] == ENGINE_VERSION:
        sys.exit("Raise ENGINE_VERSION first. If only a TOML file changed, delete pinned.json.")
    PINNED.write_text(json.dumps(pinned, indent=2) + "\n", encoding="utf-8")
    if not (stored := HERE / f"format_{FORMAT}").exists():
        store_a_run(stored)
