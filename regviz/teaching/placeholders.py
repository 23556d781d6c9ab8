"""Placeholders in a scene's text: {name}, {name:argument} and {name setting=value}.

Names and settings are only looked up in `PLACEHOLDERS` and `SETTINGS`; no text is evaluated.
"""

import math
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from regviz.analysis.unavailable import convert_unavailable_errors
from regviz.i18n import Language, Message, UserError, format_number, parse_number, translate_text
from regviz.model.progress import report_progress
from regviz.state.scene import Scene
from regviz.teaching.formulas import transform_text
from regviz.teaching.placeholder_registry import PLACEHOLDERS
from regviz.teaching.placeholder_settings import SETTINGS
from regviz.teaching.placeholder_values import MissingValueError

MISSING_VALUE_TEXT = "–"

_VALUE_PATTERN = r"[^\s{}=]{1,40}"
_PLACEHOLDER_PATTERN = re.compile(
    rf"\{{([a-z_2]+)(?::({_VALUE_PATTERN}))?((?: [a-z2]+={_VALUE_PATTERN}){{0,4}})\}}"
)
_VALUE_COMMAND_PATTERN = re.compile(rf"\\value({_PLACEHOLDER_PATTERN.pattern})")


def fill_placeholders(text: str, scene: Scene, language: Language) -> str:
    """Replace the placeholders in `text` with their values in `scene`.

    An unknown placeholder is left unchanged. A missing value becomes `MISSING_VALUE_TEXT`.
    """
    return _replace_placeholders(text, partial(_format_placeholder, scene, language))


def mask_placeholders(text: str) -> str:
    """Replace each known placeholder in `text` with an ellipsis."""
    return _replace_placeholders(text, lambda match: "…" if match[1] in PLACEHOLDERS else match[0])


def _replace_placeholders(text: str, get_replacement: Callable[[re.Match[str]], str]) -> str:
    r"""Replace {name} in prose, and \value{name} in formulas, where other braces are LaTeX's."""
    replace_in_prose = partial(_PLACEHOLDER_PATTERN.sub, get_replacement)

    def replace_command(command: re.Match[str]) -> str:
        value = replace_in_prose(command[1])
        return command[0] if value == command[1] else rf"\num{{{value}}}"

    return transform_text(
        text, replace_in_prose, partial(_VALUE_COMMAND_PATTERN.sub, replace_command)
    )


def is_placeholder(text: str) -> bool:
    """Return whether all of `text` is one known placeholder, braces included."""
    match = _PLACEHOLDER_PATTERN.fullmatch(text)
    return match is not None and _is_known(match)


def evaluate_placeholder(text: str, scene: Scene) -> float:
    """Return the unrounded value of the placeholder `text`, or NaN if it has no numeric value."""
    match = _PLACEHOLDER_PATTERN.fullmatch(text)
    value = _compute_value(scene, match) if match and _is_known(match) else None
    return math.nan if value is None or isinstance(value, Message) else float(value)


def _parse_settings(match: re.Match[str]) -> list[list[str]]:
    return [assignment.split("=") for assignment in match[3].split()]


def _is_known(match: re.Match[str]) -> bool:
    placeholder = PLACEHOLDERS.get(match[1])
    return (
        placeholder is not None
        and bool(match[2]) == bool(placeholder.example_argument)
        and all(key in SETTINGS for key, _ in _parse_settings(match))
    )


def _compute_value(scene: Scene, match: re.Match[str]) -> float | Message | None:
    name, argument, _ = match.groups()
    report_progress()
    try:
        with convert_unavailable_errors(), np.errstate(all="ignore"):
            for key, setting_value in _parse_settings(match):
                scene = SETTINGS[key](scene, setting_value)
            arguments = [parse_number(argument)] if argument else []
            value = PLACEHOLDERS[name].evaluate(scene, *arguments)
    except UserError, MissingValueError:
        return None
    if value is None or isinstance(value, Message):
        return value
    return None if math.isinf(value) and name != "condition_number" else value


def _format_placeholder(scene: Scene, language: Language, match: re.Match[str]) -> str:
    if not _is_known(match):
        return match[0]
    value = _compute_value(scene, match)
    if isinstance(value, Message):
        return translate_text(value, language)
    if value is None:
        return MISSING_VALUE_TEXT
    return format_number(float(value), language, PLACEHOLDERS[match[1]].number_format)
