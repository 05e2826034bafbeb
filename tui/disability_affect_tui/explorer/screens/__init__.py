"""Dialogs and pages that open over the explorer.

The tabs reach them as `screens.module.Name`, which imports each module on first use and keeps the start short.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from disability_affect_tui.explorer.screens import (  # noqa: F401
        bulk_coding,
        choosing,
        closest_posts,
        codebook,
        collecting,
        corpus_menu,
        dialog,
        excerpt_notes,
        experiments,
        exporting,
        filtering,
        generating,
        heat_map,
        import_files,
        job_form,
        name_review,
        operation_form,
        pages,
        palette,
        post_list,
        preferences,
        result_page,
        run_list,
        scoring,
        small_form,
        teamwork,
        term_context,
        theme_forms,
        theme_judging,
    )
else:

    def __getattr__(name: str) -> object:
        if not find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
