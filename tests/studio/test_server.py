"""The command as a whole: its guards, its figures as they come, and how it ends."""

import csv
import shutil

import httpx
import pytest

from choc_sim._studio.routes import MOST_BYTES
from tests.studio.client import Client, survivors
from tests.studio.drafts import SMALL


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with Client(folder, shutil.copy(SMALL, folder), "--jobs", 1) as client:
        yield client
        assert "Traceback" not in client.stop()


@pytest.fixture
def studio(started):
    yield started
    while started.parts["document"]["canUndo"]:
        started.do("undo")


def test_only_the_printed_address_opens_it(studio):
    root, port = studio.address.rsplit("/", 2)[0], httpx.URL(studio.address).port
    refused = [
        (f"{root}/", {}),
        (f"{root}/main.js", {}),
        (f"{root}/é/", {}),
        (f"{studio.address[:-2]}/", {}),
        (studio.address, {"host": f"localhost:{port}"}),
        (studio.address, {"host": f"other.example:{port}"}),
        (studio.address, {"origin": "http://other.example"}),
        (studio.address, {"origin": "null"}),
        (studio.address, {"origin": f"http://127.0.0.1:{port + 1}"}),
    ]
    for address, headers in refused:
        assert studio.http.get(address, headers=headers).status_code == 403, (address, headers)
        assert studio.http.post(f"{address}do/undo", json={}, headers=headers).status_code == 403
    page = studio.http.get("", headers={"origin": root})
    assert (page.status_code, "default-src 'self'" in page.headers["content-security-policy"]) == (
        200,
        True,
    )
    listening = studio.server.net_connections()
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "path", ["%2e%2e/routes.py", "report/%2e%2e%2fsmall.toml", "report/report.html"]
)
def test_it_serves_no_other_file(studio, path):
    assert studio.http.get(path).status_code == 404


@pytest.mark.parametrize(
    ("command", "body", "status"),
    [
        ("complete", b" " * (MOST_BYTES + 1), 413),
        ("complete", b'{"typed": "%b"}' % (b"a" * 4_001), 422),
        ("complete", b'{"typed": "\\ud800"}', 422),
        ("edit", b"[" * 5_000, 422),
        ("edit", b'{"edit": {"do": "set", "values": [[["game", "rolls"], {}]]}}', 422),
        ("edit", b'{"edit": {"do": "copy", "table": "cards", "id": "gone"}}', 409),
        ("save", b'{"path": "elsewhere.toml"}', 422),
        ("measure", b'{"players": 5, "bot": "expert"}', 422),
        ("start", b'{"seats": [["ogre", null], ["nun", "my_bot.py"]]}', 409),
        ("start", b'{"seats": [["ogre", null], ["nun", null]]}', 409),
        ("move", b'{"step": 999}', 409),
        ("apply", b'{"proposal": 0}', 409),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_reason(studio, command, body, status):
    answer = studio.http.post(f"do/{command}", content=body)
    assert (answer.status_code, next(iter(answer.json()))) == (status, "reason")


def test_figures_follow_an_edit_and_are_stale_until_then(studio):
    studio.do("measure", players=2, bot="expert")
    before = studio.sharp_figures()
    studio.set("characters", "ogre", "power", "damage", 9)
    studio.set("characters", "ogre", "power", "damage", 7)
    assert studio.parts["progress"] == {"stage": "stale"}
    after = studio.sharp_figures()
    old, new = before["characters"][0], after["characters"][0]
    assert (studio.parts["progress"]["stage"], new["verdict"]) == ("final", "too strong")
    assert after["margin"] <= 0.005
    assert new["change"]["value"] == pytest.approx(new["value"] - old["value"], abs=0.005)

    studio.do("look", table="cards")
    [jab, *_] = studio.wait_until(lambda parts: parts["prices"])["prices"]
    assert jab["place"] == studio.place("cards", "jab", "amount")
    studio.set("game", "rolls", 0)
    assert (studio.parts["progress"], studio.parts["prices"]) == ({"stage": "mistakes"}, [])


def test_too_small_a_deck_is_told_and_the_figures_come_back(studio):
    studio.set("game", "hand_size", 4)
    studio.do("measure", players=4, bot="greedy")
    progress = studio.wait_until(lambda parts: parts["progress"]["stage"] == "failed")["progress"]
    assert "cannot fill 4 hands" in progress["reason"]
    studio.do("undo")
    studio.do("measure", players=2, bot="greedy")
    assert studio.sharp_figures()["players"] == 2


def test_killed_workers_lose_nothing(studio):
    studio.do("measure", players=2, bot="greedy")
    studio.sharp_figures()
    studio.do("start", seats=[["ogre", None], ["nun", "greedy"]])
    dice = studio.parts["game"]["question"]["cup"]["dice"]
    for worker in studio.workers():
        worker.kill()
    studio.do("move", step=0, rerolled=[0])
    assert studio.parts["game"]["question"]["cup"]["dice"][1:] == dice[1:]
    with pytest.raises(ValueError, match="moved on"):
        studio.do("move", step=0, rerolled=[0])
    studio.set("characters", "nun", "power", "heal", 3)
    assert studio.sharp_figures()["characters"][1]["change"]["value"] > 0

    while question := (game := studio.parts["game"])["question"]:
        studio.do("move", step=game["step"], answer=question["legal"][-1])
    studio.do("log", step=game["step"])
    with pytest.raises(ValueError, match="only once"):
        studio.do("log", step=game["step"])
    with (studio.folder / "small-games.csv").open(encoding="utf-8-sig") as log:
        [row] = csv.DictReader(log)
    assert (row["character 1"], row["winner"]) == ("ogre", ["you", "greedy"][game["winner"]])


def test_a_busy_port_is_passed_over_and_ctrl_c_leaves_nothing(studio, tmp_path):
    port = httpx.URL(studio.address).port
    with Client(tmp_path, "--port", port, "--jobs", 1, "--lang", "fr") as other:
        assert str(port) in other.printed[0]
        assert httpx.URL(other.address).port != port
        assert other.http.get("reference").json()["language"] == "fr"
        other.do("report")
        workers = other.wait_for_workers(3)
        assert other.stop() == ""
    assert (other.process.returncode, survivors(workers)) == (0, [])


def test_a_killed_studio_leaves_no_worker(tmp_path):
    with Client(tmp_path, "--jobs", 1) as studio:
        workers = studio.wait_for_workers(2)
        studio.process.kill()
        assert survivors(workers) == []
