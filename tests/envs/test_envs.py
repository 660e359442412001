"""Both environments and the way back to a strategy, held against the engine's ordinary games."""

import re
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import choc_sim
from choc_sim import BotError, InputError, Rules, envs
from choc_sim._engine.engine import DRAW, TIMEOUT, Engine, Player
from choc_sim._envs.encoding import Encoding
from choc_sim._envs.policy import Trained
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.monte_carlo import MonteCarlo
from choc_sim.strategies.random import Random

with warnings.catch_warnings(action="ignore"):  # PettingZoo's tests import its own games.
    from pettingzoo.test import api_test, seed_test

ROOT = Path(__file__).parents[2]
SHORT = Rules.default().changed({"game.start_life": 15})
OPTIONS = Rules.from_file(ROOT / "tests/engine/options.toml")
DUEL, TRIO = ["brute", "healer"], ["ann", "bob", "cat"]
READINGS = SHORT.changed({"readings.standing_shield": True, "readings.card_optional": True})
TABLES = {
    "duel": (SHORT, DUEL),
    "four": (READINGS, ["rogue", "brute", "rogue", "mystic"]),
    "abilities": (OPTIONS, TRIO),
}
at_every_table = pytest.mark.parametrize(("rules", "characters"), TABLES.values(), ids=TABLES)


def erratic(observations, masks):
    """Plays all over the place, by a hash of everything that it sees."""
    mixed = observations.astype(np.int64) @ (np.arange(observations.shape[1]) * 7919 % 1009 + 1)
    return (masks.cumsum(axis=1) > (mixed % masks.sum(axis=1))[:, None]).argmax(axis=1)


def act(seen):
    return erratic(seen["observation"], seen["action_mask"])


class Recorder:
    def __init__(self):
        self.rows = Counter()

    def __call__(self, observations, masks):
        actions = erratic(observations, masks)
        self.rows.update(zip(map(bytes, observations), map(bytes, masks), actions, strict=True))
        return actions


def on_the_engine(rules, characters, strategies, seed, games):
    """The winner and the length of each of these games."""
    players = [Player(*seat, "bot") for seat in zip(characters, strategies, strict=True)]
    engine = Engine(rules, seed)
    played = (engine.outcomes(players, range(game, game + 1)) for game in games)
    return [(each.winner.item(), each.turns.item()) for each in played]


def episodes(env, seed, count, policy=erratic):
    """Each row's first episodes: by game, the winner, turns, reward, and whether truncated."""
    seen, _ = env.reset(seed=seed)
    played, found = np.zeros(env.num_envs, int), {}
    while (counts := played < count).any():
        actions = act(seen)
        actions[counts] = policy(seen["observation"][counts], seen["action_mask"][counts])
        seen, rewards, terminated, truncated, info = env.step(actions)
        assert not (terminated & truncated).any()
        assert not rewards[~(terminated | truncated)].any()
        for row in np.flatnonzero((terminated | truncated) & counts):
            game, *facts = (info["final_info"][key][row] for key in ("game", "winner", "turns"))
            assert game not in found
            found[game] = *facts, rewards[row], truncated[row]
        played += terminated | truncated
    return found


@at_every_table
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # Once a game is over.
def test_pettingzoo_accepts_it(rules, characters):
    env = envs.env(rules, characters=characters)
    env.reset(seed=1)
    for agent in env.agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=200)
    seed_test(lambda: envs.env(rules, characters=characters))


@at_every_table
def test_a_policy_sees_and_does_the_same_turn_by_turn_and_as_a_strategy(rules, characters):
    env, inside, outside = envs.env(rules, characters=characters), Recorder(), Recorder()
    endings = {}
    for seed in [5, *[None] * 7]:
        env.reset(seed=seed)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, info = env.last()
            if terminated or truncated:
                won = agent == f"seat_{info['winner']}"
                assert reward == (0 if info["winner"] == DRAW else 1 if won else -1)
                endings[info["game"]] = info["winner"], info["turns"]
                env.step(None)
            else:
                env.step(inside(seen["observation"][None], seen["action_mask"][None])[0])
    bots = [envs.strategy(outside, rules, players=len(characters))] * len(characters)
    assert len(endings) == 8
    assert on_the_engine(rules, characters, bots, 5, endings) == [*endings.values()]
    assert inside.rows == outside.rows


@at_every_table
@pytest.mark.parametrize("opponent", [Greedy(), Hoarder()], ids=["unasked", "asked"])
def test_a_policy_sees_and_does_the_same_in_a_vector_and_as_a_strategy(rules, characters, opponent):
    env = envs.vector(rules, characters=characters, opponent=opponent, games=10, seat=1)
    inside, outside = Recorder(), Recorder()
    found = episodes(env, 5, 2, inside)
    bots = [opponent] * len(characters)
    bots[1] = envs.strategy(outside, rules, players=len(characters))
    assert len(found) == 20
    assert on_the_engine(rules, characters, bots, 5, found) == [each[:2] for each in found.values()]
    assert inside.rows == outside.rows
    for winner, _, reward, _ in found.values():
        assert reward == {1: 1, DRAW: 0}.get(winner, -1)


def shown_by(view):
    """Every feature that is not 0 throughout, as the view tells it."""
    shown = {f"seat.{view.seat}": 1, f"option.{view.option}.{view.option_step}": 1}
    for name in ("turn", "pool", "dice_damage", "unblockable_damage", "card_damage"):
        shown[name] = getattr(view, name)
    for pile in ("hand", "unseen"):
        counts = zip(view.rules.cards, getattr(view, pile), strict=True)
        shown |= {f"{pile}.{card}": count for card, count in counts}
    for distance in range(len(view.characters)):
        seat = (view.seat + distance) % len(view.characters)
        tokens = zip(view.rules.tokens, view.all_tokens[seat], strict=True)
        own = {f"tokens.{token}": count for token, count in tokens} | {
            "life": view.all_life[seat],
            "mana": view.all_mana[seat],
            "cards": view.all_cards[seat],
            "in_game": view.in_game[seat],
            "standing_shields": view.standing_shields[seat],
            "is_opponent": view.opponent == seat,
            f"is.{view.characters[seat].name}": 1,
        }
        shown |= {f"{f'left{distance}' if distance else 'own'}.{key}": own[key] for key in own}
    return shown


@at_every_table
def test_an_observation_is_what_the_view_shows_and_nothing_else(rules, characters):
    encoding = Encoding.of(rules, len(characters))
    names, decisions = list(encoding.features(rules)), set()

    class Comparing(Trained):
        def _answers(self, view):
            decisions.add(decision := view._question.decision)
            shown = shown_by(view) | {f"decision.{decision}": 1}
            if "aim" in decision:
                shown |= {"rolls": view.rolls, "wilds": view.wilds}
            codec = self._codec(view._batch)
            seen = codec.observations(
                codec.read_lanes(view._batch, view._question.blocks), view.seat
            )
            for name, column in zip(names, seen.T, strict=True):
                assert (column == shown.get(name, 0))[view.asked].all(), name
            return super()._answers(view)

    bot = Comparing(erratic, encoding)
    Engine(rules, 3).outcomes([Player(name, bot, "bot") for name in characters], range(64))
    assert decisions >= {"power", "aim", "card", "extra aim", "victim"}
    assert ("option" in decisions) == (rules is OPTIONS)


@at_every_table
def test_every_row_has_a_choice_at_every_step_within_the_spaces_of_both(rules, characters):
    env, single = (
        envs.vector(rules, characters=characters, games=50),
        envs.env(rules, characters=characters),
    )
    assert env.single_observation_space == single.observation_space("seat_1")
    assert env.single_action_space == single.action_space("seat_1")
    assert (env.feature_names, env.action_names) == (single.feature_names, single.action_names)
    counted = RecordEpisodeStatistics(env)
    seen, _ = counted.reset(seed=2)
    for _ in range(40):
        assert seen in env.observation_space
        assert (seen["action_mask"].sum(axis=1) > 1).all()
        seen, rewards, terminated, _, info = counted.step(act(seen))
        for row in np.flatnonzero(terminated):
            assert info["final_obs"][row] in env.single_observation_space
            assert not info["final_obs"][row]["action_mask"].any()
            assert info["episode"]["r"][row] == rewards[row]
    assert counted.episode_count > 50


def test_actions_do_what_their_names_say():
    env = envs.env(OPTIONS, characters=TRIO)
    robbed = []

    def features(agent):
        return dict(zip(env.feature_names, env.observe(agent)["observation"], strict=True))

    for seed in range(40):
        env.reset(seed=seed)
        while not env.infos[agent := env.agent_selection]:
            before, mask = features(agent), env.observe(agent)["action_mask"]
            legal = {env.action_names[action] for action in np.flatnonzero(mask)}
            if before["decision.card"]:
                assert legal == {f"play.{card}" for card in OPTIONS.cards if before[f"hand.{card}"]}
            wanted = min(legal & {"victim.left2", "play.thief", "power.no"} or legal)
            env.step(env.action_names.index(wanted))
            after = features(agent)
            if (
                wanted == "victim.left2"
                and before["left2.mana"]
                and after["turn"] <= before["turn"] + 1
            ):
                robbed.append(after["left2.mana"] < before["left2.mana"])
    assert set(robbed) == {True}
    board = SHORT.character("brute")
    for name, aim in zip(board.series, Encoding.of(SHORT, 2).aims(board)[4:], strict=True):
        assert np.argmax(aim.worths(board)) == list(board.series).index(name)


@pytest.mark.parametrize("opponent", ["random", MonteCarlo(4)], ids=["luck", "rollouts"])
def test_the_seed_fixes_the_games_whatever_the_opponent(opponent):
    env = envs.vector(SHORT, characters=DUEL, opponent=opponent, games=8)
    assert episodes(env, 1, 2) == episodes(env, 1, 2) != episodes(env, 2, 2)


def test_a_large_vector_wins_as_often_as_the_engine_says():
    env = envs.vector(SHORT, characters=DUEL, opponent="random", games=2100)
    found = episodes(env, 1, 2)
    lot = Random()
    players = [Player("brute", envs.strategy(erratic, SHORT), ""), Player("healer", lot, "")]
    expected = np.mean(Engine(SHORT, 2).outcomes(players, range(20_000)).winner == 0)
    assert len(found) == 4200
    # Four standard errors.
    assert np.mean([winner == 0 for winner, *_ in found.values()]) == pytest.approx(
        expected, abs=0.034
    )


def test_a_time_out_truncates_unless_the_seat_is_out_already():
    rules = READINGS.changed({"game.max_turns": 14, "game.start_life": 10})
    found = episodes(envs.vector(rules, characters=TABLES["four"][1], games=100), 1, 1)
    timed_out = {each[1:] for each in found.values() if each[0] == TIMEOUT}
    assert timed_out == {(14, 0, True), (14, -1, False)}
    env = envs.env(SHORT.changed({"game.max_turns": 1}), characters=DUEL)
    env.reset(seed=1)
    while not any(env.truncations.values()):
        env.step(env.last()[0]["action_mask"].argmax())
    assert all(env.truncations.values())
    assert not any([*env.terminations.values(), *env.rewards.values()])


def test_a_game_that_ends_before_any_choice_still_counts():
    rules = SHORT.changed({"game.start_life": 1})
    env, inside = envs.vector(rules, characters=DUEL, games=30, seat=1), Recorder()
    found = episodes(env, 1, 2, inside)
    bots = [Greedy(), envs.strategy(erratic, rules)]
    assert on_the_engine(rules, DUEL, bots, 1, found) == [each[:2] for each in found.values()]
    passes = sum(n for (*_, at), n in inside.rows.items() if env.action_names[at] == "pass")
    assert 0 < passes <= sum(turns == 1 for _, turns, *_ in found.values())
    at_once = envs.env(OPTIONS.changed({"game.on.setup": "lose 99 life"}), characters=TRIO)
    at_once.reset(seed=1)
    at_once.step(at_once.action_names.index("pass"))
    assert at_once.infos["seat_2"]["winner"] == DRAW


def test_an_illegal_action_is_refused_and_changes_nothing():
    env, twin = (envs.vector(SHORT, characters=DUEL, games=3) for _ in range(2))
    with pytest.raises(ResetNeeded):
        env.step([2, 2, 2])
    env.reset(seed=1), twin.reset(seed=1)
    for action in (0, -1, 99, 2**40):
        with pytest.raises(InputError, match=rf"row 2: The action {action} .* 2 \(aim.damage\)"):
            env.step([2, 2, action])
    for actions in ([2, 2], [2.0] * 3, 2, None):
        with pytest.raises(InputError, match=r"shape \(3,\)"):
            env.step(actions)
    assert (env.step([2] * 3)[0]["observation"] == twin.step([2] * 3)[0]["observation"]).all()

    single = envs.env(SHORT, characters=DUEL, render_mode="ansi")
    with pytest.raises(ResetNeeded):
        single.step(2)
    single.reset(seed=1)
    table = single.render()
    for action in (0, -1, 99, 2.0, None, [2], "aim.damage"):
        with pytest.raises(InputError, match=r"not legal now.* 2 \(aim.damage\)"):
            single.step(action)
    assert single.render() == table
    assert "seat_1, healer: 15 life, 0 mana\nseat_0 holds " in table
    assert not single.observe("seat_1")["action_mask"].any()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"characters": ["brute", "heeler"]}, 'Did you mean "healer"'),
        ({"characters": ["brute"]}, "2 to 4 players, not 1"),
        ({"characters": "brute"}, "a list"),
        ({"characters": {"brute", "healer"}}, "a list"),
        ({"characters": np.array(["brute", "heeler"])}, 'Did you mean "healer"'),
        ({"games": 0}, "games must be a whole number from 1"),
        ({"seat": 2}, "seat must be a whole number from 0 to 1"),
        ({"opponent": "gredy"}, 'Did you mean "greedy"'),
        ({"opponent": Greedy}, r"Write Greedy\(\)"),
        ({"opponent": "optimal"}, "cannot play these games"),
        ({"rules": None}, "Give a choc_sim.Rules"),
        ({"rules": SHORT.changed({"game.hand_size": 20}), "characters": DUEL * 2}, "need 80 cards"),
    ],
)
def test_a_mistaken_argument_is_explained(given, message):
    with pytest.raises(InputError, match=message):
        envs.vector(**{"rules": SHORT, "characters": DUEL} | given)


def test_a_policy_passes_the_check_and_plays_alike_on_workers():
    def policy(observations, masks):
        return masks.argmax(axis=1)

    bot = envs.strategy(policy, SHORT)
    cases = ["2 players", "the other readings", "no cards", "a pool of 3 mana"]
    assert choc_sim.check_strategy(bot, SHORT, games=20) == cases
    seats = ["brute:learnt", "healer:greedy"]
    experiment = choc_sim.Experiment(rules=SHORT, games=200, tournament=[{"seats": seats}])
    here, there = (choc_sim.run(experiment, bots={"learnt": bot}, jobs=jobs) for jobs in (1, 2))
    assert here.strategies.equals(there.strategies)


def test_a_policy_is_refused_other_cards_and_illegal_actions():
    with pytest.raises(ValueError, match="these cards and tokens"):
        envs.strategy(erratic, SHORT).check(OPTIONS, 2)
    with pytest.raises(ValueError, match="no feature for healer"):
        envs.strategy(erratic, SHORT.only(["brute"])).check(SHORT, 2)
    with pytest.raises(BotError, match="The action 0 is not legal"):
        choc_sim.check_strategy(envs.strategy(lambda seen, _: np.zeros(len(seen), int), SHORT))


def test_without_the_extra_the_import_says_what_to_install():
    script = "import sys; sys.modules['pettingzoo'] = None; from choc_sim import envs"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stderr.endswith('need pettingzoo. Run: pip install "choc-sim[rl]"\n')


def test_the_manuals_examples_run(capsys):
    page = (ROOT / "docs/environments.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert "seat_2, rogue: 50 life" in capsys.readouterr().out
    assert set(names["results"].strategies.strategy) == {"learnt", "greedy"}
