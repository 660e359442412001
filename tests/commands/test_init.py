import json
import re
import tomllib

import jsonschema
import pytest
from typer.testing import CliRunner

from choc_sim import Rules
from choc_sim._base.validation import is_section
from choc_sim._commands import schemas
from choc_sim._commands.cli import app
from choc_sim._game.tables import components as sections
from choc_sim._play.planning import make_plan


def init(folder):
    return CliRunner().invoke(app, ["init", str(folder)])


@pytest.fixture
def project(tmp_path):
    assert init(tmp_path / "mon jeu d'été").exit_code == 0
    return tmp_path / "mon jeu d'été"


def schema_errors(path):
    text = path.read_text(encoding="utf-8")
    schema = json.loads((path.parent / re.match("#:schema (.*)", text)[1]).read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    errors = jsonschema.Draft7Validator(schema).iter_errors(tomllib.loads(text))
    return [error.message for error in errors]


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_every_experiment_plays_the_written_rules_unless_it_brings_its_own(project):
    assert Rules.from_file(project / "rules.toml") == Rules.default()
    assert Rules.from_file(project / "rules.xlsx") == Rules.default()
    edit(project / "rules.toml", "CHOC (assumed values)", "Mine")
    names = {
        path.stem: make_plan(path).variants[0].rules.name
        for path in project.glob("experiments/*.toml")
    }
    assert names.pop("abilities") == "The Marsh"
    assert set(names.values()) == {"Mine"}


def test_the_rules_file_teaches_every_key(project):
    words = set(re.findall(r"\w+", (project / "rules.toml").read_text(encoding="utf-8")))
    tables = [Rules, *(kind for kind in vars(sections).values() if is_section(kind))]
    assert {key for table in tables for key in table.model_fields} | {*sections.PATTERNS} <= words


def test_nothing_is_overwritten_and_what_is_missing_comes_back(project):
    (project / "rules.toml").write_text("mine")
    (project / "experiments" / "power_cost.toml").unlink()
    result = init(project)
    assert (result.exit_code, result.stdout.count("wrote")) == (0, 1)
    assert (project / "rules.toml").read_text() == "mine"
    assert (project / "experiments" / "power_cost.toml").is_file()


def test_a_file_is_no_folder(project):
    result = init(project / "rules.toml")
    assert result.exit_code == 2
    assert "cannot be made a folder" in result.stderr


def test_the_shipped_schemas_are_current():
    shipped = {path.name: path.read_text(encoding="utf-8") for path in schemas.FOLDER.iterdir()}
    assert shipped == schemas.schemas(), "run: python -m choc_sim._commands.schemas"


def test_the_schemas_accept_every_written_file(project):
    assert {error for path in project.rglob("*.toml") for error in schema_errors(path)} == set()


def test_the_schema_takes_the_name_of_a_table(project):
    text = (project / "rules.toml").read_text(encoding="utf-8").partition("\n[cards]")[0]
    (project / "rules.toml").write_text(
        text.replace("\nname =", '\ncards = "a.csv"\nname ='), "utf-8"
    )
    assert schema_errors(project / "rules.toml") == []


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("rules.toml", "start_life = 50", "start_lfe = 50"),
        ("rules.toml", "hand_size = 3", "hand_size = 99"),
        ("rules.toml", "defence = [{}, {},", "defence = ["),
        ("rules.toml", '"attack"', '"atack"'),
        ("experiments/power_cost.toml", "title =", "titel ="),
        ("experiments/power_cost.toml", "[3, 4,", "[0, 4,"),
    ],
)
def test_the_schemas_catch_mistakes(project, file, old, new):
    edit(project / file, old, new)
    assert schema_errors(project / file)
