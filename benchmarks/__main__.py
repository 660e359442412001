"""`python -m benchmarks [TOPIC ...]`: a topic is a module here with a `measure` function."""

import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from .rows import HEADER

TOPICS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef measure(" in path.read_text(encoding="utf-8")
)


def main() -> None:
    topics = sys.argv[1:] or TOPICS
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"No such topic: {', '.join(sorted(unknown))}. Choose from {', '.join(TOPICS)}.")
    machine = f"{os.cpu_count()} cores of {get_host_cpu_name()}, {platform.system()}"
    print(f"{machine}, Python {platform.python_version()}, Numba {version('numba')}")
    for topic in topics:
        print(f"\n## {topic}\n\n{HEADER}", flush=True)
        for row in import_module(f".{topic}", __package__).measure():
            print(row, flush=True)


if __name__ == "__main__":
    main()
