"""Turning imported posts into a corpus: labels, screening, sampling and review."""
