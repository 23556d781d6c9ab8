"""The design matrices, coefficient paths and fits that panels share, cached by argument."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from regviz.analysis.unavailable import PanelAction, ResultUnavailableError
from regviz.caching import cache_result
from regviz.i18n import (
    Message,
    Text,
    create_formula,
    create_message,
    create_number_message,
    format_subscript,
    format_superscript,
)
from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.basis import Basis, BasisKind
from regviz.model.design_matrix import DesignMatrix, build_design_matrix
from regviz.model.families.lasso import LassoFamily, LassoPath
from regviz.model.families.protocol import CoefficientPath, ModelFamily
from regviz.model.linalg.svd import SVD
from regviz.model.penalty import Penalty
from regviz.state.dataset import Dataset
from regviz.state.models import get_model_spec
from regviz.state.presets import create_preset_scene
from regviz.state.scene import PinnedModel, Scene

_MAX_CACHED_MODELS = 8  # the current model and every pinned one
_FEATURE_DEFINITIONS: dict[BasisKind, str] = {
    "powers": "",
    "legendre": "Pₖ = Legendre Pₖ(u), ",
    "cosine": "cₖ = cos(kπ(u + 1)/2), ",
}


@dataclass(frozen=True, eq=False)
class Fit:
    design: DesignMatrix
    penalty: Penalty
    coefficients: Vector

    @cached_property
    def residuals(self) -> Vector:
        residuals: Vector = self.design.y - self.design.x @ self.coefficients
        return residuals

    @cached_property
    def training_error(self) -> float:
        error = np.array(self.residuals @ self.residuals / len(self.residuals))
        return float(zero_roundoff_errors(error, self.design.y + self.design.y_mean))

    @cached_property
    def gradients(self) -> Vector:
        """Xᵀr − 2λ₂w, the negative gradient, which the lasso compares with λ."""
        gradients: Vector = (
            self.design.x.T @ self.residuals - 2 * self.penalty.l2 * self.coefficients
        )
        return np.where(np.abs(gradients) <= self._gradient_roundoff, 0.0, gradients)

    @cached_property
    def is_uncorrelated(self) -> bool:
        """Return whether Xᵀy is 0 up to roundoff, so that every coefficient is 0 at any λ."""
        return bool((np.abs(self.design.x.T @ self.design.y) <= self._gradient_roundoff).all())

    @property
    def norm(self) -> float:
        """Return ‖w‖₂, without the underflow of a sum of squares."""
        return math.hypot(*self.display_coefficients)

    @cached_property
    def display_coefficients(self) -> Vector:
        """The coefficients, with those whose effect on the fit is only roundoff set to 0."""
        if self.is_uncorrelated:
            return np.zeros_like(self.coefficients)
        effects = np.abs(self.coefficients) * self._column_norms
        return np.where(effects <= 1e-12 * effects.max(), 0.0, self.coefficients)

    @cached_property
    def zeroed(self) -> Mask:
        """A mask of the coefficients that selection sets to 0.

        Under a penalty, those are the zeros with a nonzero gradient.
        """
        penalty = self.penalty
        is_selection_disabled = penalty.tunes_lambda and penalty.lam == 0
        if is_selection_disabled or not get_model_spec(penalty).selects_features:
            return np.zeros(len(self.coefficients), dtype=bool)
        is_candidate = self.gradients != 0 if penalty.tunes_lambda else ~self.design.is_constant
        is_zeroed: Mask = (self.coefficients == 0) & is_candidate
        return is_zeroed

    @property
    def intercept(self) -> float:
        return float(self.zero_roundoff(np.array(self.design.compute_intercept(self.coefficients))))

    def predict(self, inputs: Matrix) -> Vector:
        return self.design.predict(self.coefficients, inputs)

    def zero_roundoff(self, values: Vector) -> Vector:
        """Return values on y's scale with roundoff set to 0."""
        return np.where(np.abs(values) <= 1e-12 * self._y_magnitude, 0.0, values)

    @cached_property
    def _y_magnitude(self) -> float:
        return abs(self.design.y_mean) + float(np.abs(self.design.y).max())

    @cached_property
    def _column_norms(self) -> Vector:
        norms: Vector = np.sqrt(np.einsum("ij,ij->j", self.design.x, self.design.x))
        return norms

    @cached_property
    def _gradient_roundoff(self) -> Vector:
        return 1e-14 * math.sqrt(len(self.design.y)) * self._y_magnitude * self._column_norms


def zero_roundoff_errors(errors: Vector, y: Vector) -> Vector:
    """Return mean squared errors with roundoff set to 0."""
    high, low = y.max(), y.min()
    roundoff = 1e-9 * (high - low) + 1e-14 * max(high, -low)
    return np.where(errors <= roundoff**2, 0.0, errors)


@cache_result(max_entries=_MAX_CACHED_MODELS)
def get_design_matrix(data: Dataset, basis: Basis) -> DesignMatrix:
    if not data.training_count:
        raise ResultUnavailableError(
            create_message("Every point is held out, so there is nothing to fit.")
            if len(data.y)
            else create_message("There are no points yet. Click the data plot to add one.")
        )
    return build_design_matrix(*data.training, basis)


def get_svd(data: Dataset, basis: Basis) -> SVD:
    return get_design_matrix(data, basis).svd


@cache_result(max_entries=2 * _MAX_CACHED_MODELS)
def get_path(data: Dataset, basis: Basis, family: ModelFamily) -> CoefficientPath:
    return family.compute_path(get_design_matrix(data, basis))


def get_lasso_path(data: Dataset, basis: Basis, l2: float) -> LassoPath:
    return cast("LassoPath", get_path(data, basis, LassoFamily(l2)))


@cache_result(max_entries=_MAX_CACHED_MODELS)
def get_fit(data: Dataset, basis: Basis, penalty: Penalty) -> Fit:
    path = get_path(data, basis, penalty.family)
    coefficients = path.compute_solution(penalty.get_hyperparameter_value(basis))
    return Fit(path.design, penalty, coefficients)


def get_current_fit(scene: Scene) -> Fit:
    return get_fit(scene.data, scene.basis, scene.penalty)


def get_pinned_fit(scene: Scene, pin: PinnedModel) -> Fit:
    return get_fit(scene.data, replace(scene.basis, degree=pin.degree), pin.penalty)


def require_variation(scene: Scene) -> None:
    """Raise `ResultUnavailableError` if the degree is 0 or every feature is constant."""
    design = get_design_matrix(scene.data, scene.basis)
    if scene.degree == 0:
        raise ResultUnavailableError(
            create_message("The model is just the mean of y: it has no coefficient to shrink.")
        )
    if design.is_constant.all():
        raise ResultUnavailableError(
            create_message(
                "No feature varies, so every coefficient is 0. Add a point at another x."
            )
        )


def require_svd(scene: Scene) -> SVD:
    require_variation(scene)
    return get_svd(scene.data, scene.basis)


def get_feature_names(data: Dataset, degree: int) -> tuple[Text, ...]:
    if data.is_polynomial:
        return tuple(_format_basis_function(data.basis_kind, k) for k in range(1, degree + 1))
    return tuple(data.get_input_label(column) for column in range(degree))


def _format_basis_function(kind: BasisKind, k: int) -> str:
    match kind:
        case "powers":
            return "u" + (format_superscript(k) if k > 1 else "")
        case "legendre":
            return f"P{format_subscript(k)}"
        case "cosine":
            return f"c{format_subscript(k)}"


def get_true_coefficients(data: Dataset, design: DesignMatrix) -> Vector | None:
    """Return the true coefficients on the penalty's scale, where there are any."""
    if data.population is None or data.population.shape != "linear" or data.is_polynomial:
        return None
    return data.population.compute_column_weights()[: len(design.sds)] * design.sds


def get_model_name(penalty: Penalty) -> Message:
    return get_model_spec(penalty).name


def create_preset_action(label: Message, name: str) -> PanelAction:
    return PanelAction(label, lambda _: create_preset_scene(name), replaces_data=True)


def is_small_problem(scene: Scene) -> bool:
    """Return whether any single step of a fit is short enough to run inside a frame."""
    row_count, column_count = len(scene.data.y), max(scene.degree, len(scene.data.names), 9)
    return row_count * column_count <= 12_000 and column_count <= 60


def format_u_definition(basis: Basis, digits: str = "10") -> Message:
    """Return the definition of u, and of the features unless they are its powers."""
    return create_formula(
        "{features}u = (x {sign} {center})/{scale}",
        features=_FEATURE_DEFINITIONS[basis.kind],
        sign="+" if basis.center < 0 else "−",
        center=create_number_message(abs(basis.center), digits),
        scale=create_number_message(basis.scale, digits),
    )
