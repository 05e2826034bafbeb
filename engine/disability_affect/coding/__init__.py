"""Qualitative coding: excerpts, the codebook, reading lists and masks."""
