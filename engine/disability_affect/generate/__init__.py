"""Asking a model for posts."""
