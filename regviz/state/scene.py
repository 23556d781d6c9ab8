"""A scene: everything on screen, as one immutable value."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from regviz.model.basis import Basis
from regviz.model.penalty import Penalty
from regviz.state.dataset import AxisLimits, Dataset
from regviz.state.models import MODELS_BY_ID, MODELS_BY_TUNING_ID, ModelSpec, get_tab_models
from regviz.state.tab_ids import TabId

SplitScheme = Literal["k-fold", "hold-out", "repeated", "leave-one-out", "time-ordered"]
DataView = Literal["feature", "predicted", "residuals"]

MAX_DEGREE = 20
RESAMPLE_RANGE = (30, 200)
NORM_EXPONENT_RANGE = (0.5, 4.0)
# The hyperparameters that are fields of Scene. The others are in `Scene.hyperparameters`.
HYPERPARAMETER_FIELDS = ("degree", "ridge_lambda", "lasso_lambda")


@dataclass(frozen=True)
class PinnedModel:
    """A model that stays on the data plot, refitted to the current points."""

    degree: int
    penalty: Penalty


@dataclass(frozen=True)
class Overlays:
    """What the data plot shows besides the points and the fit."""

    residuals: bool = True
    true_curve: bool = True
    validation: bool = False
    resample_fits: bool = False
    posterior: bool = False  # ridge's credible band and sampled curves
    probes: tuple[float, ...] = ()
    pins: tuple[PinnedModel, ...] = ()


@dataclass(frozen=True)
class CrossValidationSettings:
    tune: str = "degree"  # a ModelSpec.tuning_id
    scheme: SplitScheme = "k-fold"
    k: int = 5
    shuffle: bool = True
    seed: int = 0
    fold: int = 0  # the split whose fit the data plot shows
    previous_seeds: tuple[int, ...] = ()  # the seeds of earlier shuffles
    grid: Literal["fine", "chapter"] = "fine"
    training_error: bool = False
    compare: bool = False


@dataclass(frozen=True)
class SimulationSettings:
    """Settings of the simulations and step-by-step panels."""

    resample_count: int = 30
    seed: int = 0
    sigma: float | None = None  # resampling noise without a population; None scales it to y
    step: int | None = None  # of gradient or coordinate descent; None shows the whole run
    z: float | None = None  # the soft threshold's input Σu·r; None takes it from the data
    zero_region: bool = False
    assumed_noise_sd: float | None = None  # σ of the likelihood; None derives it from the data
    norm_exponent: float = 1.0  # q of the ℓq ball
    leakage_feature_count: int = 10  # how many features the leakage experiment selects


@dataclass(frozen=True)
class ViewState:
    """The open tab, panels, zooms and selection. Changing it is not an undo step."""

    tab: TabId = "overfitting"
    panels: dict[TabId, tuple[str, ...]] = field(default_factory=dict)  # absent: the default
    maximized_panel: str | None = None  # the panel that fills the tab
    zooms: dict[str, AxisLimits] = field(default_factory=dict)  # by "tab/panel"
    feature: int = 0  # the input on the data plot's x axis
    data_view: DataView = "feature"  # what the data plot shows for several inputs
    pair: tuple[int, int] = (0, 1)  # the two features of the geometric panels
    paths_against_df: bool = False
    selected_row: int | None = None
    selected_direction: int | None = None  # a singular direction
    revealed_line_count: int | None = None  # of the calculation panel; None reveals all


@dataclass(frozen=True)
class Scene:
    data: Dataset
    degree: int = 1  # with several inputs, how many leading columns are used
    standardize: bool = True
    ridge_lambda: float = 1.0
    lasso_lambda: float = 1.0
    lambda2: float = 0.0
    hyperparameters: dict[str, float] = field(default_factory=dict)  # by id; absent: the default
    tab_models: dict[TabId, str] = field(default_factory=dict)  # model ids; absent: the default
    chosen_features: tuple[int, ...] = ()  # the subset that the user clicked
    overlays: Overlays = Overlays()
    cv: CrossValidationSettings = CrossValidationSettings()
    simulation: SimulationSettings = SimulationSettings()
    view: ViewState = field(default_factory=ViewState)
    # Its fit is drawn faintly. `step_edits.get_step_scene` sets it for display; it is not stored.
    previous_scene: Scene | None = None

    @property
    def max_degree(self) -> int:
        return MAX_DEGREE if self.data.is_polynomial else len(self.data.names)

    @cached_property
    def basis(self) -> Basis:
        """Return how inputs become features, filling in the default center and scale."""
        center, scale = 0.0, 1.0
        kind = self.data.basis_kind if self.data.is_polynomial else "powers"
        if self.standardize or kind != "powers":
            low, high = self.data.loaded_range
            center, scale = (low + high) / 2, (high - low) / 2 or 1.0
        return Basis(
            self.degree,
            center if self.data.center is None else self.data.center,
            scale if self.data.scale is None else self.data.scale,
            self.standardize,
            kind,
        )

    @cached_property
    def model(self) -> ModelSpec:
        """The model that the current tab fits."""
        tab = self.view.tab
        if tab == "cv":
            return MODELS_BY_TUNING_ID[self.cv.tune]
        model_id = self.tab_models.get(tab)
        return MODELS_BY_ID[model_id] if model_id else get_tab_models(tab)[0]

    @cached_property
    def penalty(self) -> Penalty:
        """The current model's family, with this scene's hyperparameter value and λ₂."""
        model = self.model
        value = self.get_hyperparameter_value(model) if model.parameter else 0.0
        l2 = self.lambda2 if model.has_l2 else 0.0
        features = self.chosen_features if model.has_chosen_features else ()
        return Penalty(model.family_id, value, l2, features)

    def is_model_offered(self, model: ModelSpec) -> bool:
        """Return whether a list of models shows `model`. The current one is always shown."""
        has_features = bool(self.chosen_features) or not model.has_chosen_features
        return model is self.model or (has_features and self.degree <= model.max_feature_count)

    def get_hyperparameter_value(self, model: ModelSpec | None = None) -> float:
        """Return the hyperparameter's value for `model`, by default the current one."""
        model = model or self.model
        key, parameter = model.hyperparameter.id, model.parameter
        if parameter is None or key in HYPERPARAMETER_FIELDS:
            return float(getattr(self, key))
        value = self.hyperparameters.get(key, parameter.default)
        return float(min(value, parameter.get_max_value(self.degree)))
