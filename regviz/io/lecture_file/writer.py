"""Convert a lecture's state objects to records, and encode them as JSON."""

from collections.abc import Iterator

import msgspec
import numpy as np

from regviz.io.lecture_file.schema import (
    VERSION,
    CrossValidationRecord,
    DatasetRecord,
    OverlaysRecord,
    PenaltyRecord,
    PinnedModelRecord,
    PopulationRecord,
    SceneRecord,
    SceneTextRecord,
    SimulationRecord,
    SlideRecord,
    StepRecord,
    ViewRecord,
)
from regviz.io.lecture_file.unused_data import create_unused_data_record
from regviz.model.population import Population
from regviz.model.progress import report_progress
from regviz.state.dataset import Dataset, Samples
from regviz.state.lecture import Lecture, SceneText, Slide, Step
from regviz.state.scene import (
    CrossValidationSettings,
    Overlays,
    PinnedModel,
    Scene,
    SimulationSettings,
    ViewState,
)
from regviz.state.step_edits import go_to_step
from regviz.state.unsaved_changes import has_same_samples
from regviz.state.unused_data import UnusedData

# Encoding holds the GIL. Small chunks let the GUI thread repaint between them.
_CELLS_PER_CHUNK = 2000


def iter_lecture_chunks(lecture: Lecture) -> Iterator[bytes]:
    """Yield the file in chunks: the scenes first and the tables last, one row per line."""
    pool = _DatasetPool()
    leading_keys = {
        "format": "regviz",
        "version": VERSION,
        "current": lecture.current_index,
        "scenes": [_create_slide_record(slide, pool) for slide in lecture.slides],
        "screen": _create_scene_record(go_to_step(lecture, 0).scene, pool),
    }
    yield msgspec.json.format(_encode_json(leading_keys), indent=2).removesuffix(b"\n}")
    yield b',\n  "datasets": [\n    ' + b",\n    ".join(pool.index_by_json)
    yield b'\n  ],\n  "unused": ['
    for index, unused in enumerate(pool.index_by_unused_data):
        report_progress()
        yield (b",\n    " if index else b"\n    ") + _encode_json(create_unused_data_record(unused))
    yield b'\n  ],\n  "tables": ['
    for index, table in enumerate(pool.tables):
        yield b",\n    [" if index else b"\n    ["
        yield from _encode_table(table)
        yield b"\n    ]"
    yield b"\n  ]\n}\n"


class _DatasetPool:
    """Assigns indices to data sets and tables, so that equal ones are stored once."""

    def __init__(self) -> None:
        self.tables: list[Samples] = []
        self.index_by_json: dict[bytes, int] = {}
        self.index_by_unused_data: dict[UnusedData, int] = {}
        self._index_by_dataset: dict[Dataset, int] = {}

    def add_dataset(self, dataset: Dataset) -> int:
        """Return the index of `dataset`, adding it if it is new."""
        if dataset not in self._index_by_dataset:
            table_index = self._add_table(Samples(dataset.inputs, dataset.y))
            indices = self.index_by_unused_data
            unused_index = (
                indices.setdefault(dataset.unused, len(indices)) if dataset.unused else None
            )
            encoded = _encode_json(_create_dataset_record(dataset, table_index, unused_index))
            index = self.index_by_json.setdefault(encoded, len(self.index_by_json))
            self._index_by_dataset[dataset] = index
        return self._index_by_dataset[dataset]

    def _add_table(self, table: Samples) -> int:
        for index, existing_table in enumerate(self.tables):
            if has_same_samples(table, existing_table):
                return index
        self.tables.append(table)
        return len(self.tables) - 1


def _encode_table(table: Samples) -> Iterator[bytes]:
    rows_per_chunk = max(_CELLS_PER_CHUNK // (table.inputs.shape[1] + 1), 1)
    for start in range(0, len(table.y), rows_per_chunk):
        report_progress()
        block = np.column_stack([array[start : start + rows_per_chunk] for array in table])
        lines = _encode_json(block.tolist())[1:-1].replace(b"],[", b"],\n      [")
        yield (b",\n      " if start else b"\n      ") + lines


def _encode_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda numpy_scalar: numpy_scalar.item())


def _create_dataset_record(
    dataset: Dataset, table_index: int, unused_index: int | None
) -> DatasetRecord:
    return DatasetRecord(
        table_index=table_index,
        feature_names=dataset.names,
        target_name=dataset.target,
        loaded_range=dataset.loaded_range,
        axis_limits=dataset.axis_limits,
        center=dataset.center,
        scale=dataset.scale,
        basis_kind=dataset.basis_kind,
        preset_id=dataset.preset,
        title=dataset.title,
        population=_create_population_record(dataset.population) if dataset.population else None,
        unit_factors=dataset.unit_factors,
        unused_index=unused_index,
        fold_keys=dataset.fold_keys.tolist(),
    )


def _create_slide_record(slide: Slide, pool: _DatasetPool) -> SlideRecord:
    return SlideRecord(
        text_by_language={
            language: _create_text_record(text) for language, text in slide.texts.items()
        },
        condition=slide.claim.condition,
        replacements=slide.claim.replacements,
        is_text_only=slide.is_text_only,
        scene=_create_scene_record(slide.scene, pool),
        later_steps=[_create_step_record(step, pool) for step in slide.later_steps],
    )


def _create_step_record(step: Step, pool: _DatasetPool) -> StepRecord:
    return StepRecord(
        text_by_language=step.texts,
        condition=step.claim.condition,
        replacements=step.claim.replacements,
        shows_previous_curve=step.shows_previous_curve,
        scene=_create_scene_record(step.scene, pool),
    )


def _create_scene_record(scene: Scene, pool: _DatasetPool) -> SceneRecord:
    return SceneRecord(
        dataset_index=pool.add_dataset(scene.data),
        degree=scene.degree,
        standardize=scene.standardize,
        ridge_lambda=scene.ridge_lambda,
        lasso_lambda=scene.lasso_lambda,
        lambda2=scene.lambda2,
        hyperparameters=scene.hyperparameters,
        tab_models=scene.tab_models,
        chosen_features=scene.chosen_features,
        overlays=_create_overlays_record(scene.overlays),
        cross_validation=_create_cross_validation_record(scene.cv),
        simulation=_create_simulation_record(scene.simulation),
        view=_create_view_record(scene.view),
    )


def _create_pinned_model_record(model: PinnedModel) -> PinnedModelRecord:
    penalty = model.penalty
    return PinnedModelRecord(
        degree=model.degree,
        penalty=PenaltyRecord(
            kind=penalty.kind,
            strength=penalty.lam,
            l2_strength=penalty.l2,
            features=penalty.features,
        ),
    )


def _create_text_record(text: SceneText) -> SceneTextRecord:
    return SceneTextRecord(
        title=text.title,
        body=text.text,
        question=text.question,
        answer=text.answer,
        notes=text.notes,
    )


def _create_overlays_record(overlays: Overlays) -> OverlaysRecord:
    return OverlaysRecord(
        show_residuals=overlays.residuals,
        show_true_curve=overlays.true_curve,
        show_validation_points=overlays.validation,
        show_resampled_fits=overlays.resample_fits,
        show_posterior=overlays.posterior,
        probe_inputs=overlays.probes,
        pinned_models=tuple(map(_create_pinned_model_record, overlays.pins)),
    )


def _create_cross_validation_record(settings: CrossValidationSettings) -> CrossValidationRecord:
    return CrossValidationRecord(
        tuned_parameter=settings.tune,
        scheme=settings.scheme,
        fold_count=settings.k,
        shuffle=settings.shuffle,
        seed=settings.seed,
        fold_index=settings.fold,
        previous_seeds=settings.previous_seeds,
        grid=settings.grid,
        show_training_error=settings.training_error,
        compare_penalties=settings.compare,
    )


def _create_simulation_record(settings: SimulationSettings) -> SimulationRecord:
    return SimulationRecord(
        resample_count=settings.resample_count,
        seed=settings.seed,
        noise_std=settings.sigma,
        descent_step=settings.step,
        threshold_input=settings.z,
        show_zero_region=settings.zero_region,
        assumed_noise_sd=settings.assumed_noise_sd,
        norm_exponent=settings.norm_exponent,
        leakage_feature_count=settings.leakage_feature_count,
    )


def _create_view_record(view: ViewState) -> ViewRecord:
    return ViewRecord(
        tab=view.tab,
        panel_ids=view.panels,
        maximized_panel_id=view.maximized_panel,
        zoom_limits=view.zooms,
        feature_index=view.feature,
        data_view=view.data_view,
        feature_pair=view.pair,
        paths_against_df=view.paths_against_df,
        selected_row=view.selected_row,
        selected_direction=view.selected_direction,
        revealed_line_count=view.revealed_line_count,
    )


def _create_population_record(population: Population) -> PopulationRecord:
    return PopulationRecord(
        shape=population.shape,
        coefficients=population.weights,
        noise_std=population.noise,
        variable_indices=population.columns,
        unit_factors=population.units,
        intercept=population.intercept,
        correlation=population.correlation,
        correlated_count=population.correlated_count,
        sample_size=population.size,
        seed=population.seed,
    )
