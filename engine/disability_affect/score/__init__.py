"""One module a scorer, and the job that runs them."""
