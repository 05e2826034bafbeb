"""From a file of any supported kind to rows of named text."""
