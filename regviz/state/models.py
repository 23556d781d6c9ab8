"""The models that the user can choose: each family's names, color, tabs and script.

Controls, shortcuts, `regviz fit`, placeholders and the file schema take their choices from MODELS.
"""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.i18n import Message, Text, create_message
from regviz.model.families.filters import MAX_STEP_COUNT
from regviz.model.families.hyperparameter import Hyperparameter
from regviz.model.families.registry import get_family
from regviz.model.linalg.subset_search import MAX_SEARCH_FEATURES
from regviz.model.penalty import Penalty
from regviz.state import model_scripts
from regviz.state.dataset import MAX_FEATURES, MAX_MAGNITUDE
from regviz.state.model_scripts import SolverCode
from regviz.state.tab_ids import TabId

MAX_LAMBDA = MAX_MAGNITUDE**3


@dataclass(frozen=True, eq=False)
class ParameterSpec:
    """How a hyperparameter other than the degree is named and limited. Its minimum is 0."""

    name: str  # of its command option, JSON key and placeholder setting
    label: Text
    help: str  # for `regviz fit --help`
    get_max_value: Callable[[int], float]  # takes the number of features
    default: float = 1.0
    symbol: str = "λ"  # in formulas, and in text such as "M = 3"
    counts_iterations: bool = False  # if so, Play only moves it forward


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelSpec:
    id: str  # the value of `--model`
    family_id: str
    name: Message  # lowercase, as in a sentence
    color: str  # a role in views/theme.py
    parameter: ParameterSpec | None  # None if the hyperparameter is the degree
    tuning_label: Message | None  # in the CV tab's Tune list; None for the degree's label
    tabs: tuple[TabId, ...] = ()  # the tabs that offer it, besides the CV tab
    has_l2: bool = False  # whether the scene's λ₂ applies
    selects_features: bool = False  # whether it sets coefficients to exactly 0
    is_lambda_in_y_units: bool = False
    has_chosen_features: bool = False  # whether `Scene.chosen_features` applies
    max_feature_count: int = MAX_FEATURES
    # None selects the ridge and lasso solvers of io/python_script_solvers.py, which depend on the
    # condition number of the data.
    generate_code: Callable[[Penalty], SolverCode] | None

    @property
    def hyperparameter(self) -> Hyperparameter:
        return get_family(self.family_id).hyperparameter

    @property
    def tuning_id(self) -> str:
        """The value of `CrossValidationSettings.tune` that selects this model."""
        return self.id if self.parameter else self.hyperparameter.id


LAMBDA_PARAMETER = ParameterSpec(
    "lambda", "λ", "the penalty; the elastic net's L1 part", lambda _: MAX_LAMBDA
)
COMPONENTS_PARAMETER = ParameterSpec(
    "components",
    create_message("Components M"),
    "with pcr: the number of principal components",
    float,
    default=2,
    symbol="M",
)
STEPS_PARAMETER = ParameterSpec(
    "steps",
    create_message("Steps T"),
    "with gradient-descent: the number of steps from w = 0",
    lambda _: MAX_STEP_COUNT,
    default=0,
    symbol="T",
    counts_iterations=True,
)
SIZE_PARAMETER = ParameterSpec(
    "size",
    create_message("Subset size K"),
    "with best-subset or forward: the number of features to keep",
    float,
    default=2,
    symbol="K",
)

# The first model that lists a tab is that tab's default.
MODELS: tuple[ModelSpec, ...] = (
    ModelSpec(
        id="ols",
        family_id="ols",
        name=create_message("least squares"),
        color="ols",
        parameter=None,
        tuning_label=None,
        tabs=("overfitting",),
        generate_code=None,
    ),
    ModelSpec(
        id="ridge",
        family_id="ridge",
        name=create_message("ridge"),
        color="ridge",
        parameter=LAMBDA_PARAMETER,
        tuning_label=create_message("Ridge λ"),
        tabs=("ridge", "svd"),
        generate_code=None,
    ),
    ModelSpec(
        id="lasso",
        family_id="lasso",
        name=create_message("lasso"),
        color="lasso",
        parameter=LAMBDA_PARAMETER,
        tuning_label=create_message("Lasso λ"),
        selects_features=True,
        is_lambda_in_y_units=True,
        generate_code=None,
    ),
    ModelSpec(
        id="elastic-net",
        family_id="lasso",
        name=create_message("elastic net"),
        color="lasso",
        parameter=LAMBDA_PARAMETER,
        tuning_label=create_message("Elastic net"),
        tabs=("lasso",),  # That tab has a λ₂ slider, and λ₂ = 0 gives the lasso.
        has_l2=True,
        selects_features=True,
        is_lambda_in_y_units=True,
        generate_code=None,
    ),
    ModelSpec(
        id="pcr",
        family_id="pcr",
        name=create_message("PCR"),
        color="pcr",
        parameter=COMPONENTS_PARAMETER,
        tuning_label=create_message("PCR"),
        tabs=("svd",),
        generate_code=model_scripts.generate_pcr_code,
    ),
    ModelSpec(
        id="gradient-descent",
        family_id="gradient-descent",
        name=create_message("early stopping"),
        color="descent",
        parameter=STEPS_PARAMETER,
        tuning_label=create_message("Early stopping"),
        tabs=("svd",),
        generate_code=model_scripts.generate_early_stopping_code,
    ),
    ModelSpec(
        id="best-subset",
        family_id="best-subset",
        name=create_message("best subset"),
        color="subset",
        parameter=SIZE_PARAMETER,
        tuning_label=create_message("Best subset"),
        tabs=("lasso",),
        selects_features=True,
        max_feature_count=MAX_SEARCH_FEATURES,
        generate_code=model_scripts.generate_best_subset_code,
    ),
    ModelSpec(
        id="forward",
        family_id="forward",
        name=create_message("forward selection"),
        color="forward",
        parameter=SIZE_PARAMETER,
        tuning_label=create_message("Forward selection"),
        tabs=("lasso",),
        selects_features=True,
        generate_code=model_scripts.generate_forward_code,
    ),
    ModelSpec(
        id="chosen-subset",
        family_id="chosen-subset",
        name=create_message("chosen subset"),
        color="ols",
        parameter=SIZE_PARAMETER,
        tuning_label=create_message("Chosen subset"),
        tabs=("lasso",),
        selects_features=True,
        has_chosen_features=True,
        generate_code=model_scripts.generate_forward_code,
    ),
)

MODELS_BY_ID = {model.id: model for model in MODELS}
# `regviz fit` has --features for a chosen subset.
COMMAND_LINE_MODELS = tuple(model for model in MODELS if not model.has_chosen_features)
MODELS_BY_TUNING_ID = {model.tuning_id: model for model in MODELS}
# Each distinct parameter, with a model that has it.
PARAMETERS = {model.parameter: model for model in MODELS if model.parameter}


def get_tab_models(tab: TabId) -> list[ModelSpec]:
    """Return the models that `tab` offers, its default first. The CV tab uses MODELS instead."""
    return [model for model in MODELS if tab in model.tabs]


def get_model_spec(penalty: Penalty) -> ModelSpec:
    """Return the model of `penalty`'s family; the one with λ₂ only if `penalty.l2` > 0."""
    models = (model for model in MODELS if model.family_id == penalty.kind)
    return max(models, key=lambda model: model.has_l2 == (penalty.l2 > 0))
