"""Shows a comparison of two versions: its sentences, its summary and its report."""
