"""In a checkout, makes the top-level `strategies/` folder import as `choc_sim.strategies`."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[1] / "strategies")]
