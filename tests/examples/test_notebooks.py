"""The notebooks, each run in a kernel from a folder that `init` wrote."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from choc_sim import Rules
from choc_sim._commands.cli import app

ROOT = Path(__file__).parents[2]
NAMES = ["1_first_sweep", "2_card_worth", "3_write_a_bot", "4_train_a_policy"]
NOTEBOOKS = [ROOT / "notebooks" / f"{name}.ipynb" for name in NAMES]
pytestmark = pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_plays_the_projects_own_rules_and_shows_each_plot_once(file, tmp_path, monkeypatch):
    assert CliRunner().invoke(app, ["init", str(tmp_path)]).exit_code == 0
    rules = tmp_path / "rules.toml"
    rules.write_bytes(rules.read_bytes().replace(b"brute", b"ogre").replace(b"potion", b"tonic"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("CHOC_SIM_TRAINING_ROUNDS", "30")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(tmp_path / "notebooks" / file.name, as_version=4)
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path / "notebooks")

    cells = code_cells(notebook)
    assert "ogre" in cells[0].outputs[-1].data["text/html"]
    for cell in cells:
        images = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert images == (".plot." in cell.source or "plt.subplots" in cell.source)
        assert [output for output in cell.outputs if output.get("name") == "stderr"] == []
    if file.stem == "4_train_a_policy":
        assert "The policy beats greedy" in cells[-1].outputs[-1].text


def test_it_is_stored_without_outputs_and_falls_back_on_the_shipped_rules(file, monkeypatch):
    cells = code_cells(nbformat.read(file, as_version=4))
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    monkeypatch.chdir(file.parent)
    names = {}
    exec(cells[0].source, names)
    assert names["rules"] == Rules.default()
