"""The figures beside the editor. Start with `gauge.py`."""
