"""Puts changed rules back into the designer's own files. Start with `edited_files.py`."""
