"""How the fixtures were made: see README.md. It refuses to replace them."""

import json
import lzma
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
import time
from contextlib import closing
from pathlib import Path

import choc_sim
from choc_sim import Experiment, Rules

HERE = Path(__file__).resolve().parent
FOUR = "ogre:greedy vs fée:hoarder vs Dr. No:random vs ogre:hoarder"
RUNS = {
    "shipped": [
        {"variant": "with_fire, game.power_cost=3", "lineup": "monk:miser, rogue", "game": 299},
        {"tournament": "mirrors", "find": "upset"},
    ],
    "defaults": [{}, {"tournament": "4 players", "game": 12}],
    "readings": [
        {"variant": "first", "tournament": "3 players", "game": 1},
        {"variant": "second", "find": "draw"},
        {"variant": "third", "lineup": FOUR, "game": 2},
        {"variant": "optional", "lineup": "fée:random vs Dr. No:random", "game": 3},
        {"variant": "large_deck", "game": 4},
        {"variant": "small_deck", "lineup": FOUR, "find": "longest"},
        {"variant": "hurried", "find": "timeout"},
    ],
    "worth": [{"game": 5}],
    "perfect": [{"game": 6}, {"lineup": "Dr. No:exploiter vs ogre:miser", "game": 7}],
    "plugins": [
        {"lineup": "Dr. No:nosy.py:Fussy vs ogre:patient", "game": 8},
        {"variant": "second", "lineup": "fée, ogre, Dr. No, ogre", "game": 9},
    ],
    "object": [{"game": 10}],
    "monte_carlo": [{"game": 11}],
    "expert": [{"game": 12}],
    "interrupted": [{"game": 13}],
}
"""Each experiment, and the options of its replays."""
REPLAY_FIELDS = ("variant", "tournament", "lineup", "game", "outcome", "winner", "turns")
RUN_FIELDS = ("title", "games_played", "seconds", "partial", "reference")
CHANGES = [
    {},
    {"changes": {"name": "Another name", "assumed": False}},
    {"changes": {"game.power_cost": 6, "game.start_mana": [0, 1]}},
    {"changes": {"characters.*.start_life": 33, "characters.*.power.cost": 2}},
    {"changes": {"readings.overheal": 3, "readings.standing_shield": True}},
    {"changes": {"game.hand_size": 0}},
    {"add": {"cards.fireball": {"kind": "attack", "amount": 6, "count": 0}}},
    {"add": {"series.aces": {"pattern": "pair", "faces": [1], "heal": 1}}},
]


def write_json(path, data):
    path.write_text(json.dumps(data, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def interrupt(name, out):
    """Presses Ctrl-C once the run has stored some games of three line-ups."""
    command = [sys.executable, "-m", "choc_sim", "run", f"{name}.toml", "--jobs", "1"]
    with subprocess.Popen(command) as process:
        while stored_lineups(out) < 3 and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
    results = choc_sim.load(out)
    assert results.partial
    results.save(out)
    choc_sim.run(f"{name}.toml", jobs=1).save(f"results/{name}_finished")
    return results


def stored_lineups(out):
    try:
        with closing(sqlite3.connect(f"file:{out}/tallies.sqlite?mode=ro", uri=True)) as store:
            return store.execute("SELECT count(DISTINCT key) FROM tallies").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def store_runs():
    Path("replays").mkdir()
    replays = {}
    for name, requests in RUNS.items():
        out = Path("results", name)
        bots = {"timid": runpy.run_path("timid.py")["Timid"]()} if name == "object" else None
        if name == "interrupted":
            results = interrupt(name, out)
        else:
            results = choc_sim.run(f"{name}.toml", out=out, bots=bots, jobs=1)
        results.verdicts.to_csv(f"attributes/{name}_verdicts.csv", index=False)
        write_json(Path(f"attributes/{name}.json"), {k: getattr(results, k) for k in RUN_FIELDS})
        for number, options in enumerate(requests, 1):
            game = choc_sim.replay(out, bots=bots, **options)
            Path(f"replays/{name}_{number}.txt").write_text(f"{game}\n", encoding="utf-8")
            fields = {key: getattr(game, key) for key in (*REPLAY_FIELDS, "life", "mana")}
            replays[f"{name}_{number}"] = {"run": name, "options": options, "game": fields}
    write_json(Path("attributes/replays.json"), replays)
    for page in [*Path("results").glob("*/report.html"), *Path("results").glob("*/results.xlsx")]:
        page.unlink()
    for figures in Path("results").glob("*/figures"):
        shutil.rmtree(figures)


def store_tunings():
    for name in ("tune_met", "tune_missed"):
        tuning = choc_sim.tune(f"{name}.toml", out=f"results/{name}", jobs=1)
        tuning.figures.to_csv(f"attributes/{name}_figures.csv", index=False)
        tuning.contributions.to_csv(f"attributes/{name}_contributions.csv", index=False)
        fields = ("met", "verdict", "confirmation_seed", "games_played")
        write_json(Path(f"attributes/{name}.json"), {key: getattr(tuning, key) for key in fields})


def fingerprints():
    cases = []
    for file, rules in {None: Rules.default(), "house.toml": Rules.from_file("house.toml")}.items():
        calls = [("changed", arguments) for arguments in CHANGES]
        calls += [("only", {"characters": list(rules.characters)[:0:-1]})]
        calls += [("with_blank", {"card": card}) for card in ("jab", "shield")]
        for method, arguments in calls:
            value = getattr(rules, method)(**arguments).fingerprint
            cases.append({"file": file, "method": method, "arguments": arguments, "is": value})
    variants = {
        name: {k: v.fingerprint for k, v in Experiment.from_file(f"{name}.toml").variants.items()}
        for name in RUNS
    }
    return {"rules": cases, "variants": variants}


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(folder):
    archive = HERE / "stored.tar.xz"
    if archive.exists():
        sys.exit("The fixtures exist, and are never rewritten.")
    shutil.copytree(HERE / "project", folder)
    os.chdir(folder)
    Path("attributes").mkdir()
    store_runs()
    store_tunings()
    choc_sim.solve("perfect.toml", out="results/solved")
    write_json(HERE / "fingerprints.json", fingerprints())
    shutil.copytree("replays", HERE / "replays")
    with tarfile.open(archive, "x:xz", preset=9 | lzma.PRESET_EXTREME) as tar:
        tar.add("results", filter=anonymous)
        tar.add("attributes", filter=anonymous)


if __name__ == "__main__":
    main(sys.argv[1])
