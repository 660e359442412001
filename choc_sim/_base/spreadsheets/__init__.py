"""Cells in CSV files and workbooks, whatever they mean. Start with `books.py` and `headers.py`."""
