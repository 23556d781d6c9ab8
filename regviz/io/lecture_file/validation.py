"""Validation of lecture records. Each `path` is the JSON path that the error message names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import inspect

from regviz.i18n import Text, UserError, create_formula, create_message
from regviz.io.lecture_file.schema import DatasetRecord, PopulationRecord, SceneRecord
from regviz.state.dataset import MAX_CELLS, is_drawable
from regviz.state.models import get_tab_models
from regviz.state.presets import PRESETS
from regviz.state.slide_edits import MAX_TEXT_LENGTH, get_text_length

_MAX_QUOTED_LENGTH = 200


def sanitize_excerpt(text: str) -> str:
    """Truncate text that comes from a file, and remove its unprintable characters."""
    return "".join(filter(str.isprintable, text[:_MAX_QUOTED_LENGTH]))


def check_condition(is_valid: object, path: str, expected: Text) -> None:
    if not is_valid:
        path = sanitize_excerpt(path)
        raise UserError(
            create_message("{path} is invalid; expected {expected}.", path=path, expected=expected)
        )


def check_range(path: str, value: float | None, minimum: float, maximum: float) -> None:
    if value is not None and not minimum <= value <= maximum:
        raise UserError(
            create_message(
                "{path} is {value}; expected {expected}.",
                path=sanitize_excerpt(path),
                value=sanitize_excerpt(str(value)),
                expected=_format_range(minimum, maximum),
            )
        )


def check_length(path: str, length: int, minimum: int, maximum: int) -> None:
    if not minimum <= length <= maximum:
        raise UserError(
            create_message(
                "{path} has length {length}; expected {expected}.",
                path=sanitize_excerpt(path),
                length=length,
                expected=_format_range(minimum, maximum),
            )
        )


def check_texts(path: str, text_by_key: Mapping[Any, str]) -> None:
    for key, text in text_by_key.items():
        check_length(f"{path}.{key}", get_text_length(text), 0, MAX_TEXT_LENGTH)


def check_index(path: str, index: int | None, item_count: int) -> None:
    check_condition(
        index is None or item_count, path, create_message("no index, because the list is empty")
    )
    check_range(path, index, 0, item_count - 1)


def check_constraints(path: str, value: object, schema: inspect.Type) -> None:
    """Raise for the first range or length constraint of `schema` that the JSON `value` violates.

    msgspec enforces these constraints, but its messages omit the value and the other bound.
    """
    match schema, value:
        case inspect.UnionType(types=members), _:
            for member in members:
                check_constraints(path, value, member)
        case inspect.StructType(fields=fields), dict(items):
            for field in fields:
                key = field.encode_name
                check_constraints(f"{path}.{key}".lstrip("."), items.get(key), field.type)
        case inspect.DictType(value_type=item_schema, max_length=maximum), dict(items):
            check_length(path, len(items), 0, maximum or len(items))
            for key, item in items.items():
                check_constraints(f"{path}.{key}", item, item_schema)
        case inspect.CollectionType(min_length=minimum, max_length=maximum) as array, list(
            elements
        ):
            check_length(path, len(elements), minimum or 0, maximum or len(elements))
            for index, item in enumerate(elements):
                check_constraints(f"{path}[{index}]", item, array.item_type)
        case inspect.TupleType(item_types=item_schemas), list(elements):
            for index, (item, item_schema) in enumerate(zip(elements, item_schemas, strict=False)):
                check_constraints(f"{path}[{index}]", item, item_schema)
        case inspect.StrType(max_length=int(maximum)), str(text):
            check_length(path, len(text), 0, maximum)
        case ((inspect.IntType() | inspect.FloatType()) as bounds, (int() | float()) as number):
            if bounds.ge is not None and bounds.le is not None:
                check_range(path, number, bounds.ge, bounds.le)


def check_dataset(path: str, record: DatasetRecord, row_count: int, feature_count: int) -> None:
    """Check `record` against its table of `row_count` rows and `feature_count` inputs."""
    check_length(f"{path}.names", len(record.feature_names), feature_count, feature_count)
    check_length(f"{path}.tickets", len(record.fold_keys), row_count, row_count)
    training_keys = np.sort([key for key in record.fold_keys if key >= 0])
    check_condition(
        np.array_equal(training_keys, np.arange(len(training_keys))),
        f"{path}.tickets",
        create_message("consecutive numbers from 0 for the training rows, in any order"),
    )
    check_condition(
        record.preset_id is None or record.preset_id in PRESETS,
        f"{path}.preset",
        " | ".join(PRESETS),
    )
    ordered_bounds = create_message("each lower bound before its upper bound")
    minimum, maximum = record.loaded_range
    check_condition(minimum <= maximum, f"{path}.loaded_range", ordered_bounds)
    left, right, bottom, top = record.axis_limits
    check_condition(left <= right and bottom <= top, f"{path}.frame", ordered_bounds)
    if record.unit_factors:
        check_length(f"{path}.unit_factors", len(record.unit_factors), feature_count, feature_count)
    if record.population:
        _check_population(f"{path}.population", record.population, feature_count)


def check_scene(
    path: str, record: SceneRecord, *, row_count: int, feature_count: int, max_degree: int
) -> None:
    """Check `record` against the dimensions of its data set."""
    check_range(f"{path}.degree", record.degree, 0, max_degree)
    for index, model in enumerate(record.overlays.pinned_models):
        check_range(f"{path}.overlays.pins[{index}].degree", model.degree, 0, max_degree)
    for tab, model_id in record.tab_models.items():
        model_ids = [model.id for model in get_tab_models(tab)]
        expected = create_formula("{ids}", ids=" | ".join(model_ids) or "null")
        check_condition(model_id in model_ids, f"{path}.models.{tab}", expected)
    check_index(f"{path}.view.feature", record.view.feature_index, feature_count)
    check_index(f"{path}.view.selected", record.view.selected_row, row_count)
    for key, limits in record.view.zoom_limits.items():
        check_condition(
            is_drawable(limits) and limits[0] < limits[1],
            f"{path}.view.zooms.{key}",
            create_message("left < right, and a width and height that float64 can resolve"),
        )


def _check_population(path: str, record: PopulationRecord, feature_count: int) -> None:
    variable_count = len(record.coefficients)
    max_variable_count = 1 if record.shape == "wave" else feature_count
    check_length(f"{path}.weights", variable_count, 1, max_variable_count)
    check_length(f"{path}.columns", len(record.variable_indices), feature_count, feature_count)
    for column, variable_index in enumerate(record.variable_indices):
        check_index(f"{path}.columns[{column}]", variable_index, variable_count)
    check_length(f"{path}.units", len(record.unit_factors), feature_count, feature_count)
    check_range(f"{path}.linked", record.correlated_count, 0, variable_count)
    check_range(f"{path}.size", record.sample_size, 1, MAX_CELLS // feature_count)


def _format_range(minimum: float, maximum: float) -> Text:
    """Format the bounds in JSON notation, as they would appear in the file."""
    lower, upper = (str(bound).removesuffix(".0") for bound in (minimum, maximum))
    return (
        lower
        if lower == upper
        else create_message("{minimum} to {maximum}", minimum=lower, maximum=upper)
    )
