"""The study file. Every SQL statement is in this package."""
