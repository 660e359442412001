import shutil
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A designer's folder as the release left it. Tests only read it."""
    folder = tmp_path_factory.mktemp("released")
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    with tarfile.open(HERE / "stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def project(released, tmp_path, monkeypatch):
    """A copy of that folder, as the working directory."""
    folder = shutil.copytree(released, tmp_path / "project")
    monkeypatch.chdir(folder)
    return folder
