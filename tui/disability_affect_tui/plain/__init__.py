"""Plain mode: the whole job as a dialogue in lines of text, for screen readers."""
