"""Dialogs and pages that open over the explorer."""
