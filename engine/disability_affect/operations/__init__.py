"""Whatever changes a study or writes a file, each declared once. docs/architecture.md shows how to add one."""
