"""The schema of a lecture file, as specified in docs/file-format.md.

JSON keys, literal values and defaults are part of the file format, so no record contains a state
class. `reader` and `writer` convert between the two. Constraints that involve several fields,
such as the range of an index or a degree, are in `validation`.
"""

import math
import sys
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct, field

from regviz.model.basis import BasisKind
from regviz.model.families.registry import FAMILIES
from regviz.state.dataset import MAX_FEATURES, MAX_MAGNITUDE, MAX_ROWS
from regviz.state.edits import MAX_PINS, MAX_PREVIOUS_SEEDS, MAX_PROBES
from regviz.state.models import MAX_LAMBDA, MODELS_BY_TUNING_ID
from regviz.state.slide_edits import MAX_SLIDES, MAX_TEXT_LENGTH
from regviz.state.step_edits import MAX_STEPS
from regviz.state.tab_ids import TabId

VERSION = 2

# Axis limits have a margin around the values, and a change of unit rescales them.
_MAX_COORDINATE = MAX_MAGNITUDE**2
_MAX_EXACT_INTEGER = 2**53
_MAX_ZOOM_COUNT = 100
_MAX_DATASET_COUNT = MAX_SLIDES * MAX_STEPS + 1

_Natural = Annotated[int, Meta(ge=0, le=_MAX_EXACT_INTEGER)]
_FeatureIndex = Annotated[int, Meta(ge=0, le=MAX_FEATURES)]
_FoldKey = Annotated[int, Meta(ge=-1, le=MAX_ROWS - 1)]  # -1 marks a held-out row
_Value = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
_StandardDeviation = Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)]
_Coordinate = Annotated[float, Meta(ge=-_MAX_COORDINATE, le=_MAX_COORDINATE)]
_UnitFactor = Annotated[float, Meta(ge=sys.float_info.min, le=_MAX_COORDINATE)]
_FeatureIndices = Annotated[tuple[_FeatureIndex, ...], Meta(max_length=MAX_FEATURES)]
_Lambda = Annotated[float, Meta(ge=0, le=MAX_LAMBDA)]
_String = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
# `validation.check_texts` limits its length, because escapes do not count.
_SceneString = str
_Language = Literal["en", "vi"]


class SceneTextRecord(Struct, kw_only=True):
    title: _SceneString = ""
    body: _SceneString = field(default="", name="text")
    question: _SceneString = ""
    answer: _SceneString = ""
    notes: _SceneString = ""


def _create_id_constraint(ids: Iterable[str]) -> Meta:
    return Meta(pattern=rf"\A({'|'.join(ids)})\Z")


_FamilyId = Annotated[str, _create_id_constraint(family.id for family in FAMILIES)]
_TuningId = Annotated[str, _create_id_constraint(MODELS_BY_TUNING_ID)]


class PenaltyRecord(Struct, kw_only=True):
    kind: _FamilyId
    strength: _Lambda = field(default=0.0, name="lam")
    l2_strength: _Lambda = field(default=0.0, name="l2")
    features: _FeatureIndices = ()


class PinnedModelRecord(Struct, kw_only=True):
    degree: int
    penalty: PenaltyRecord


class OverlaysRecord(Struct, kw_only=True):
    show_residuals: bool = field(default=True, name="residuals")
    show_true_curve: bool = field(default=True, name="truth")
    show_validation_points: bool = field(default=False, name="validation")
    show_resampled_fits: bool = field(default=False, name="cloud")
    show_posterior: bool = field(default=False, name="posterior")
    probe_inputs: Annotated[tuple[_Coordinate, ...], Meta(max_length=MAX_PROBES)] = field(
        default=(), name="probes"
    )
    pinned_models: Annotated[tuple[PinnedModelRecord, ...], Meta(max_length=MAX_PINS)] = field(
        default=(), name="pins"
    )


class CrossValidationRecord(Struct, kw_only=True):
    tuned_parameter: _TuningId = field(default="degree", name="tune")
    scheme: Literal["k-fold", "hold-out", "repeated", "leave-one-out", "time-ordered"] = "k-fold"
    fold_count: Annotated[int, Meta(ge=2, le=MAX_ROWS)] = field(default=5, name="k")
    shuffle: bool = True
    seed: _Natural = 0
    fold_index: Annotated[int, Meta(ge=0, le=MAX_ROWS)] = field(default=0, name="fold")
    previous_seeds: Annotated[tuple[_Natural, ...], Meta(max_length=MAX_PREVIOUS_SEEDS)] = field(
        default=(), name="ghosts"
    )
    grid: Literal["fine", "chapter"] = "fine"
    show_training_error: bool = field(default=False, name="training_error")
    compare_penalties: bool = field(default=False, name="compare")


class SimulationRecord(Struct, kw_only=True):
    resample_count: Annotated[int, Meta(ge=30, le=200)] = field(default=30, name="resamples")
    seed: _Natural = 0
    noise_std: _StandardDeviation | None = field(default=None, name="sigma")
    descent_step: _Natural | None = field(default=None, name="step")
    threshold_input: Annotated[float, Meta(ge=-MAX_LAMBDA, le=MAX_LAMBDA)] | None = field(
        default=None, name="z"
    )
    show_zero_region: bool = field(default=False, name="zero_region")
    assumed_noise_sd: _StandardDeviation | None = field(default=None, name="assumed_sigma")
    norm_exponent: Annotated[float, Meta(ge=0.5, le=4)] = field(default=1.0, name="q")
    leakage_feature_count: Annotated[int, Meta(ge=1, le=10)] = field(
        default=10, name="leakage_features"
    )


class ViewRecord(Struct, kw_only=True):
    tab: TabId = "overfitting"
    panel_ids: dict[TabId, tuple[str, ...]] = field(default_factory=dict, name="panels")
    maximized_panel_id: str | None = field(default=None, name="filled")
    zoom_limits: Annotated[
        dict[str, tuple[float, float, float, float]], Meta(max_length=_MAX_ZOOM_COUNT)
    ] = field(default_factory=dict, name="zooms")
    feature_index: int = field(default=0, name="feature")
    data_view: Literal["feature", "predicted", "residuals"] = "feature"
    feature_pair: tuple[_FeatureIndex, _FeatureIndex] = field(default=(0, 1), name="pair")
    paths_against_df: bool = False
    selected_row: int | None = field(default=None, name="selected")
    selected_direction: _FeatureIndex | None = field(default=None, name="direction")
    revealed_line_count: _Natural | None = field(default=None, name="calculation_lines")


class SceneRecord(Struct, kw_only=True):
    dataset_index: int = field(name="dataset")
    degree: int = 1
    standardize: bool = True
    ridge_lambda: _Lambda = 1.0
    lasso_lambda: _Lambda = 1.0
    lambda2: _Lambda = 0.0
    hyperparameters: dict[str, _Lambda] = field(default_factory=dict)
    tab_models: dict[TabId, str] = field(default_factory=dict, name="models")
    chosen_features: _FeatureIndices = ()
    overlays: OverlaysRecord = field(default_factory=OverlaysRecord)
    cross_validation: CrossValidationRecord = field(
        default_factory=CrossValidationRecord, name="cv"
    )
    simulation: SimulationRecord = field(default_factory=SimulationRecord, name="demos")
    view: ViewRecord = field(default_factory=ViewRecord)


class ClaimRecord(Struct, kw_only=True):
    """The keys that a slide has for its first step, and each later step for itself."""

    condition: _String = field(default="", name="when")
    replacements: dict[_Language, _SceneString] = field(default_factory=dict, name="otherwise")


class StepRecord(ClaimRecord, kw_only=True):
    text_by_language: dict[_Language, _SceneString] = field(default_factory=dict, name="text")
    shows_previous_curve: bool = field(default=False, name="previous_curve")
    scene: SceneRecord


class SlideRecord(ClaimRecord, kw_only=True):
    text_by_language: dict[_Language, SceneTextRecord] = field(name="words")
    is_text_only: bool = field(default=False, name="text_only")
    scene: SceneRecord
    later_steps: Annotated[list[StepRecord], Meta(max_length=MAX_STEPS - 1)] = field(
        default_factory=list, name="steps"
    )


class PopulationRecord(Struct, kw_only=True):
    shape: Literal["wave", "linear"]
    coefficients: tuple[_Value, ...] = field(name="weights")
    noise_std: _StandardDeviation = field(name="noise")
    variable_indices: tuple[int, ...] = field(name="columns")
    unit_factors: tuple[_UnitFactor, ...] = field(name="units")
    intercept: _Value = 0.0
    correlation: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    correlated_count: int = field(default=0, name="linked")
    sample_size: Annotated[int, Meta(ge=1, le=MAX_ROWS)] = field(default=10, name="size")
    seed: _Natural = 0


class UnusedDataRecord(Struct, kw_only=True):
    names: Annotated[tuple[_String, ...], Meta(max_length=MAX_FEATURES)]
    column_positions: tuple[int, ...] = field(name="positions")
    values: Annotated[list[list[_Value | None]], Meta(max_length=MAX_ROWS)]
    incomplete_rows: Annotated[list[list[_Value | None]], Meta(max_length=MAX_ROWS)]
    incomplete_offsets: list[Annotated[int, Meta(ge=0, le=MAX_ROWS)]]
    incomplete_held_out: list[bool]


class DatasetRecord(Struct, kw_only=True):
    table_index: int = field(name="table")
    feature_names: Annotated[tuple[_String, ...], Meta(min_length=1, max_length=MAX_FEATURES)] = (
        field(name="names")
    )
    target_name: _String = field(name="target")
    loaded_range: tuple[_Coordinate, _Coordinate]
    axis_limits: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate] = field(name="frame")
    center: _Coordinate | None = None
    scale: Annotated[float, Meta(ge=math.ulp(0), le=MAX_MAGNITUDE)] | None = None
    basis_kind: BasisKind = field(default="powers", name="basis")
    preset_id: str | None = field(default=None, name="preset")
    title: _String = ""
    population: PopulationRecord | None = None
    unit_factors: tuple[_UnitFactor, ...] = ()
    unused_index: int | None = field(default=None, name="unused")
    fold_keys: list[_FoldKey] = field(name="tickets")


class HeaderRecord(Struct, kw_only=True):
    """The keys that every version has."""

    format: Literal["regviz"]
    version: Annotated[int, Meta(ge=1, le=2**31)]


class LectureRecord(HeaderRecord, kw_only=True):
    current_index: int | None = field(name="current")
    slides: Annotated[list[SlideRecord], Meta(max_length=MAX_SLIDES)] = field(name="scenes")
    active_scene: SceneRecord = field(name="screen")
    datasets: Annotated[list[DatasetRecord], Meta(max_length=_MAX_DATASET_COUNT)]
    unused_data: Annotated[list[UnusedDataRecord], Meta(max_length=_MAX_DATASET_COUNT)] = field(
        default_factory=list, name="unused"
    )
    # Raw, so that tables are decoded one at a time, which bounds the peak memory.
    tables: Annotated[list[Raw], Meta(max_length=_MAX_DATASET_COUNT)]
