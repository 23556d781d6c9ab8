"""Decode and validate an untrusted lecture file, and convert its records to state objects."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
import numpy as np

from regviz.i18n import UserError, create_message
from regviz.io.lecture_file.migrations import migrate_json
from regviz.io.lecture_file.schema import (
    VERSION,
    ClaimRecord,
    CrossValidationRecord,
    DatasetRecord,
    HeaderRecord,
    LectureRecord,
    OverlaysRecord,
    PinnedModelRecord,
    PopulationRecord,
    SceneRecord,
    SceneTextRecord,
    SimulationRecord,
    SlideRecord,
    StepRecord,
    ViewRecord,
)
from regviz.io.lecture_file.unused_data import read_unused_data
from regviz.io.lecture_file.validation import (
    check_condition,
    check_constraints,
    check_dataset,
    check_index,
    check_length,
    check_range,
    check_scene,
    check_texts,
    sanitize_excerpt,
)
from regviz.model.penalty import Penalty
from regviz.model.population import Population
from regviz.model.progress import report_progress
from regviz.state.dataset import MAX_CELLS, MAX_FEATURES, MAX_MAGNITUDE, MAX_ROWS, Dataset, Samples
from regviz.state.lecture import Claim, Lecture, SceneText, Slide, Step
from regviz.state.scene import (
    CrossValidationSettings,
    Overlays,
    PinnedModel,
    Scene,
    SimulationSettings,
    ViewState,
)
from regviz.state.unused_data import UnusedData

_MILLION = 1_000_000
MAX_BYTES = 250 * _MILLION
MAX_VALUES = 12 * _MILLION
_COUNT_CHUNK_BYTES = 100_000
_ROW_DECODER = msgspec.json.Decoder(list[float])


def check_size(byte_count: int, comma_count: int = 0) -> None:
    if byte_count > MAX_BYTES:
        raise UserError(
            create_message("It is larger than {limit} MB, the limit.", limit=MAX_BYTES // _MILLION)
        )
    # A decoded value takes many times its encoded size, so values are counted before decoding.
    if comma_count > MAX_VALUES:
        limit = MAX_VALUES // _MILLION
        raise UserError(
            create_message("It holds more than {limit} million values, the limit.", limit=limit)
        )


def parse_lecture(content: bytes) -> Lecture:
    """Return the lecture, or raise a UserError. The caller adds the file name to its message."""
    check_size(len(content), _count_byte(content, b","))
    record = _decode_lecture(content.removeprefix(codecs.BOM_UTF8))
    check_index("current", record.current_index, len(record.slides))
    tables = [_decode_table(f"tables[{index}]", raw) for index, raw in enumerate(record.tables)]
    unused_data = [
        read_unused_data(f"unused[{index}]", unused_record)
        for index, unused_record in enumerate(record.unused_data)
    ]
    datasets = [
        _read_dataset(f"datasets[{index}]", dataset_record, tables, unused_data)
        for index, dataset_record in enumerate(record.datasets)
    ]
    return Lecture(
        scene=_read_scene("screen", record.active_scene, datasets),
        slides=tuple(
            _read_slide(f"scenes[{index}]", slide_record, datasets)
            for index, slide_record in enumerate(record.slides)
        ),
        current_index=record.current_index,
    )


def _count_byte(content: bytes, byte: bytes) -> int:
    """Count `byte` in chunks, so that the GUI thread can acquire the GIL between them."""
    starts = range(0, len(content), _COUNT_CHUNK_BYTES)
    return sum(content.count(byte, start, start + _COUNT_CHUNK_BYTES) for start in starts)


@contextmanager
def _convert_decode_errors() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        detail = sanitize_excerpt(str(error))
        raise UserError(
            create_message("It is damaged, or is not a regviz lecture ({detail}).", detail=detail)
        ) from error


@_convert_decode_errors()
def _decode_lecture(content: bytes) -> LectureRecord:
    # Each pass over `content` holds the GIL, so a valid file of this version takes only one.
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if (record := msgspec.json.decode(content, type=LectureRecord)).version == VERSION:
            return record
    if (version := msgspec.json.decode(content, type=HeaderRecord).version) > VERSION:
        raise UserError(
            create_message(
                "It was saved by a newer regviz, in format {version}. Update regviz to open it.",
                version=version,
            )
        )
    content = migrate_json(content, version, VERSION)
    try:
        return msgspec.json.decode(content, type=LectureRecord)
    except msgspec.ValidationError:
        raw_values = msgspec.json.decode(content, type=dict[str, msgspec.Raw])
        values = {
            key: msgspec.json.decode(raw) for key, raw in raw_values.items() if key != "tables"
        }
        check_constraints("", values, msgspec.inspect.type_info(LectureRecord))
        raise


@_convert_decode_errors()
def _decode_table(path: str, raw_table: msgspec.Raw) -> Samples:
    report_progress()
    content = bytes(raw_table)
    size_limit = create_message("at most {limit} input values", limit=MAX_CELLS)
    check_length(path, max(_count_byte(content, b"[") - 1, 0), 0, MAX_ROWS)
    check_condition(_count_byte(content, b",") < MAX_CELLS + MAX_ROWS, path, size_limit)
    raw_rows = msgspec.json.decode(content, type=list[msgspec.Raw])
    if not raw_rows:
        return Samples(np.empty((0, 0)), np.empty(0))
    column_count = len(_decode_row(path, 0, raw_rows[0]))
    check_length(f"{path}[0]", column_count, 2, MAX_FEATURES + 1)
    check_condition(len(raw_rows) * (column_count - 1) <= MAX_CELLS, path, size_limit)
    cells, equal_lengths = (
        np.empty((len(raw_rows), column_count)),
        create_message("rows of equal length"),
    )
    # Row by row, because one call would hold the GIL, and block the GUI thread, for 0.1 s.
    for row, raw_row in enumerate(raw_rows):
        values = _decode_row(path, row, raw_row)
        check_condition(len(values) == column_count, path, equal_lengths)
        cells[row] = values
    row, column = divmod(int(np.abs(cells).argmax()), column_count)
    check_range(f"{path}[{row}][{column}]", cells.item(row, column), -MAX_MAGNITUDE, MAX_MAGNITUDE)
    return Samples(cells[:, :-1].copy(), cells[:, -1].copy())


def _decode_row(table_path: str, index: int, raw_row: msgspec.Raw) -> list[float]:
    try:
        return _ROW_DECODER.decode(raw_row)
    except msgspec.ValidationError as error:
        raise msgspec.ValidationError(f"{table_path}[{index}]: {error}") from error


def _read_dataset(
    path: str, record: DatasetRecord, tables: list[Samples], unused_data: list[UnusedData]
) -> Dataset:
    check_index(f"{path}.table", record.table_index, len(tables))
    table = tables[record.table_index]
    inputs = table.inputs if len(table.y) else np.empty((0, len(record.feature_names)))
    check_dataset(path, record, *inputs.shape)
    check_index(f"{path}.unused", record.unused_index, len(unused_data))
    unused = None if record.unused_index is None else unused_data[record.unused_index]
    check_condition(
        unused is None or (len(unused.values), unused.input_count) == inputs.shape,
        f"{path}.unused",
        create_message("an entry with the rows and inputs of this data set"),
    )
    return Dataset(
        inputs=inputs,
        y=table.y,
        fold_keys=np.array(record.fold_keys, dtype=np.intp),
        names=record.feature_names,
        target=record.target_name,
        loaded_range=record.loaded_range,
        axis_limits=record.axis_limits,
        center=record.center,
        scale=record.scale,
        basis_kind=record.basis_kind,
        preset=record.preset_id,
        title=record.title,
        population=_read_population(record.population) if record.population else None,
        unit_factors=record.unit_factors,
        unused=unused,
    )


def _read_slide(path: str, record: SlideRecord, datasets: list[Dataset]) -> Slide:
    for language, text in record.text_by_language.items():
        check_texts(f"{path}.words.{language}", msgspec.to_builtins(text))
    return Slide(
        scene=_read_scene(f"{path}.scene", record.scene, datasets),
        texts={language: _read_text(text) for language, text in record.text_by_language.items()},
        later_steps=tuple(
            _read_step(f"{path}.steps[{index}]", step_record, datasets)
            for index, step_record in enumerate(record.later_steps)
        ),
        claim=_read_claim(path, record),
        is_text_only=record.is_text_only,
    )


def _read_step(path: str, record: StepRecord, datasets: list[Dataset]) -> Step:
    check_texts(f"{path}.text", record.text_by_language)
    return Step(
        scene=_read_scene(f"{path}.scene", record.scene, datasets),
        texts=record.text_by_language,
        claim=_read_claim(path, record),
        shows_previous_curve=record.shows_previous_curve,
    )


def _read_claim(path: str, record: ClaimRecord) -> Claim:
    check_texts(f"{path}.otherwise", record.replacements)
    return Claim(record.condition, record.replacements)


def _read_scene(path: str, record: SceneRecord, datasets: list[Dataset]) -> Scene:
    check_index(f"{path}.dataset", record.dataset_index, len(datasets))
    dataset = datasets[record.dataset_index]
    scene = Scene(
        data=dataset,
        degree=record.degree,
        standardize=record.standardize,
        ridge_lambda=record.ridge_lambda,
        lasso_lambda=record.lasso_lambda,
        lambda2=record.lambda2,
        hyperparameters=record.hyperparameters,
        tab_models=record.tab_models,
        chosen_features=record.chosen_features,
        overlays=_read_overlays(record.overlays),
        cv=_read_cross_validation(record.cross_validation),
        simulation=_read_simulation(record.simulation),
        view=_read_view(record.view),
    )
    row_count, feature_count = dataset.inputs.shape
    check_scene(
        path, record, row_count=row_count, feature_count=feature_count, max_degree=scene.max_degree
    )
    return scene


def _read_pinned_model(record: PinnedModelRecord) -> PinnedModel:
    penalty = record.penalty
    return PinnedModel(
        degree=record.degree,
        penalty=Penalty(
            kind=penalty.kind,
            lam=penalty.strength,
            l2=penalty.l2_strength,
            features=penalty.features,
        ),
    )


def _read_text(record: SceneTextRecord) -> SceneText:
    return SceneText(
        title=record.title,
        text=record.body,
        question=record.question,
        answer=record.answer,
        notes=record.notes,
    )


def _read_overlays(record: OverlaysRecord) -> Overlays:
    return Overlays(
        residuals=record.show_residuals,
        true_curve=record.show_true_curve,
        validation=record.show_validation_points,
        resample_fits=record.show_resampled_fits,
        posterior=record.show_posterior,
        probes=record.probe_inputs,
        pins=tuple(map(_read_pinned_model, record.pinned_models)),
    )


def _read_cross_validation(record: CrossValidationRecord) -> CrossValidationSettings:
    return CrossValidationSettings(
        tune=record.tuned_parameter,
        scheme=record.scheme,
        k=record.fold_count,
        shuffle=record.shuffle,
        seed=record.seed,
        fold=record.fold_index,
        previous_seeds=record.previous_seeds,
        grid=record.grid,
        training_error=record.show_training_error,
        compare=record.compare_penalties,
    )


def _read_simulation(record: SimulationRecord) -> SimulationSettings:
    return SimulationSettings(
        resample_count=record.resample_count,
        seed=record.seed,
        sigma=record.noise_std,
        step=record.descent_step,
        z=record.threshold_input,
        zero_region=record.show_zero_region,
        assumed_noise_sd=record.assumed_noise_sd,
        norm_exponent=record.norm_exponent,
        leakage_feature_count=record.leakage_feature_count,
    )


def _read_view(record: ViewRecord) -> ViewState:
    return ViewState(
        tab=record.tab,
        panels=record.panel_ids,
        maximized_panel=record.maximized_panel_id,
        zooms=record.zoom_limits,
        feature=record.feature_index,
        data_view=record.data_view,
        pair=record.feature_pair,
        paths_against_df=record.paths_against_df,
        selected_row=record.selected_row,
        selected_direction=record.selected_direction,
        revealed_line_count=record.revealed_line_count,
    )


def _read_population(record: PopulationRecord) -> Population:
    return Population(
        shape=record.shape,
        weights=record.coefficients,
        noise=record.noise_std,
        columns=record.variable_indices,
        units=record.unit_factors,
        intercept=record.intercept,
        correlation=record.correlation,
        correlated_count=record.correlated_count,
        size=record.sample_size,
        seed=record.seed,
    )
