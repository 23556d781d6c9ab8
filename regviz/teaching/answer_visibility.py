"""Decide what the audience may see of a scene before and after its answer is revealed."""

from dataclasses import replace

from regviz.figures.content import Summary
from regviz.i18n import create_message
from regviz.state.lecture import SceneText


def get_visible_text(text: SceneText, is_revealed: bool) -> SceneText:
    """Return `text` without the notes, and without the answer unless `is_revealed`."""
    return replace(text, notes="", answer=text.answer if is_revealed else "")


def hide_results(summary: Summary) -> Summary:
    """Return only the formula of `summary`, as shown before an answer is revealed.

    The question is free text, so any number or verdict in the summary may answer it.
    """
    return Summary(
        summary.formula, (), create_message("The results are shown together with the answer.")
    )
