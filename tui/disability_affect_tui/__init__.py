"""The front ends: the explorer and the subcommands. Nothing here is public API."""
