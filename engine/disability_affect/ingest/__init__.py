"""Ways for existing posts to enter a study."""
