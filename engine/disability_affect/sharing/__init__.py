"""The one gate through which everything leaves a study."""
