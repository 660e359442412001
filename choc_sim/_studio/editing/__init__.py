"""The rules that are being edited: their draft, its history, and the file behind it."""
