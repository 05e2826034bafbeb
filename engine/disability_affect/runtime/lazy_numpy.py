"""NumPy, imported on first use. It is for the modules that the explorer's first screen loads, which needs no array."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["np"]

if TYPE_CHECKING:
    import numpy as np
else:

    class _OnFirstUse:
        """importlib's LazyLoader is not safe among threads in Python 3.11."""

        def __getattr__(self, name: str) -> object:
            setattr(self, name, value := getattr(import_module("numpy"), name))
            return value

    np = _OnFirstUse()
