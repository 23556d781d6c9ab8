"""The scene's penalty as a prior: the assumed noise, the prior's width and ridge's posterior."""

import math

from regviz.analysis.fits import get_design_matrix
from regviz.analysis.resampling import get_noise_sd
from regviz.analysis.sweeps import round_lambda
from regviz.analysis.unavailable import ResultUnavailableError
from regviz.caching import cache_result
from regviz.i18n import create_message
from regviz.model.basis import Basis
from regviz.model.design_matrix import DesignMatrix
from regviz.model.families.lasso import LassoFamily
from regviz.model.families.ridge import RidgeFamily
from regviz.model.posterior import RidgePosterior
from regviz.state.dataset import Dataset
from regviz.state.edits import set_lambda
from regviz.state.models import MAX_LAMBDA
from regviz.state.scene import Scene

# With fewer residual degrees of freedom, an estimate of σ would jump at every edit of a point.
MIN_RESIDUAL_DF = 10


def is_ridge(scene: Scene) -> bool:
    return isinstance(scene.penalty.family, RidgeFamily)


def can_show_posterior_band(scene: Scene) -> bool:
    """Return whether the data plot shows the ridge fit to all rows."""
    return is_ridge(scene) and scene.view.tab != "cv"


def get_assumed_noise_sd(scene: Scene) -> float:
    """Return the likelihood's σ: the user's, the population's, an estimate, or the resampling σ."""
    if scene.simulation.assumed_noise_sd is not None:
        return scene.simulation.assumed_noise_sd
    if scene.data.population or scene.data.training_count <= MIN_RESIDUAL_DF:
        return get_noise_sd(scene)
    return _estimate_noise_sd(scene.data, scene.basis) or get_noise_sd(scene)


@cache_result(max_entries=2)
def _estimate_noise_sd(data: Dataset, basis: Basis) -> float | None:
    """Return the least-squares residual standard error to two digits, if it is informative."""
    design = get_design_matrix(data, basis)
    residual_df = len(design.y) - len(design.svd.singular_values) - 1
    residual_norm = math.hypot(*(design.y - design.svd.left_vectors @ design.svd.projections))
    if residual_df < MIN_RESIDUAL_DF or residual_norm <= 1e-9 * math.hypot(*design.y):
        return None
    return float(f"{residual_norm / math.sqrt(residual_df):.1e}")


def require_noise_sd(scene: Scene) -> float:
    if (noise_sd := get_assumed_noise_sd(scene)) == 0:
        raise ResultUnavailableError(
            create_message("Without noise, λ corresponds to no prior. Set the assumed σ above 0.")
        )
    return noise_sd


def compute_prior_width(scene: Scene) -> float:
    """Return τ = σ/√λ for ridge, or b = σ²/λ for the lasso. It is infinite at λ = 0."""
    if not isinstance(scene.penalty.family, RidgeFamily | LassoFamily):
        raise ResultUnavailableError(create_message("This picture needs ridge or the lasso."))
    noise_sd, lam = require_noise_sd(scene), scene.penalty.lam
    if lam == 0:
        return math.inf
    return noise_sd / math.sqrt(lam) if is_ridge(scene) else noise_sd * noise_sd / lam


def set_prior_width(scene: Scene, width: float) -> Scene:
    """Set λ to σ²/τ² for ridge, or σ²/b for the lasso, where τ or b is `width` > 0."""
    noise_sd = get_assumed_noise_sd(scene)
    lam = noise_sd / width * (noise_sd / width if is_ridge(scene) else noise_sd)
    return set_lambda(scene, round_lambda(min(lam, MAX_LAMBDA)))


def create_posterior(design: DesignMatrix, lam: float, noise_sd: float) -> RidgePosterior:
    posterior = RidgePosterior(design, lam, noise_sd)
    if not posterior.is_proper:
        raise ResultUnavailableError(
            create_message("These points leave a coefficient free, so the posterior needs λ > 0.")
        )
    return posterior


def get_posterior(scene: Scene) -> RidgePosterior:
    if not is_ridge(scene):
        raise ResultUnavailableError(create_message("The posterior is drawn only for ridge."))
    design = get_design_matrix(scene.data, scene.basis)
    return create_posterior(design, scene.penalty.lam, require_noise_sd(scene))
