"""The lasso's initial λ for a target whose scale is not known in advance."""

from contextlib import suppress
from dataclasses import replace

from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import compute_lambda_max
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.state.scene import Scene

_LAMBDA_MAX_FRACTION = 0.05


def reset_lasso_lambda(scene: Scene) -> Scene:
    """Set the lasso's λ to a fixed fraction of λ_max, to two significant digits.

    The scene is unchanged if λ_max is 0 or overflows; its panels report the cause.
    """
    lambda_max = 0.0
    if scene.data.training_count:
        with suppress(NumericalPrecisionError):
            lambda_max = compute_lambda_max(build_design_matrix(*scene.data.training, scene.basis))
    lam = float(f"{_LAMBDA_MAX_FRACTION * lambda_max:.1e}")
    return replace(scene, lasso_lambda=lam) if lam else scene
