"""JSON Schemas of both files. After changing a model: python -m choc_sim._commands.schemas"""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import NullableSchema, WithDefaultSchema

from .._base.validation import Section
from .._game.rules import Rules
from .._game.tables.components import Game, Readings
from .._game.workbooks import TABLES
from .._play.experiment_file import ExperimentFile, Range

FOLDER = Path(__file__).resolve().parents[1] / "schemas"
# Editors of TOML know this draft better than the later ones.
_DIALECT = {"$schema": "http://json-schema.org/draft-07/schema#"}


class _ForToml(GenerateJsonSchema):
    """TOML has no null: an optional key is left out instead."""

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        if isinstance(schema.get("default"), int | float | str | tuple):
            return super().default_schema(schema)
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schemas() -> dict[str, str]:
    """The text of each schema, by file name."""
    rules = _schema(Rules)
    rules.update(title="CHOC rules", description="A rules file of choc-sim.")
    for table in TABLES:
        inline = rules["properties"][table]
        file = {"type": "string", "description": "The CSV file or workbook that holds this table."}
        rules["properties"][table] = {"description": inline["description"], "anyOf": [inline, file]}
    found = {"rules.schema.json": rules, "experiment.schema.json": _experiment_schema()}
    return {name: json.dumps(_DIALECT | schema, indent=2) + "\n" for name, schema in found.items()}


def _experiment_schema() -> dict[str, Any]:
    """Other paths hold the names of the user's own rules, so only `check` can judge them."""
    sections: dict[str, type[Section]] = {"game": Game, "readings": Readings}
    paths = {
        f"{table}.{key}": schema
        for table, section in sections.items()
        for key, schema in _schema(section)["properties"].items()
    }
    lists = {
        path: {
            "description": schema["description"],
            "anyOf": [
                {"type": "array", "items": schema, "minItems": 1},
                {"$ref": "#/definitions/Range"},
            ],
        }
        for path, schema in paths.items()
    }
    schema = _schema(ExperimentFile)
    schema.update(title="CHOC experiment", required=["tournament"])
    schema["definitions"] |= {
        "Range": _schema(Range),
        "Changes": {"type": "object", "properties": paths},
        "Values": {"type": "object", "properties": lists},
    }
    keys = schema["properties"]
    keys["set"]["$ref"] = "#/definitions/Changes"
    keys["variants"]["additionalProperties"] = {"$ref": "#/definitions/Changes"}
    keys["sweep"]["$ref"] = schema["definitions"]["Tune"]["properties"]["vary"]["$ref"] = (
        "#/definitions/Values"
    )
    return schema


def _schema(section: type[Section]) -> dict[str, Any]:
    schema = section.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_ForToml
    )
    return {"definitions" if key == "$defs" else key: value for key, value in schema.items()}


if __name__ == "__main__":
    for file_name, text in schemas().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8", newline="\n")
