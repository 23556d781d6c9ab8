"""The scene's resamples: the same x with new noise."""

from typing import NamedTuple

from regviz.analysis.fits import get_current_fit, get_design_matrix
from regviz.i18n import Message, create_message
from regviz.model.arrays import Matrix, Vector
from regviz.model.penalty import Penalty
from regviz.model.resampling import resample_targets
from regviz.state.scene import Scene


class ResampleFits(NamedTuple):
    """One row of coefficients, and the mean of y, for each resample."""

    coefficients: Matrix
    y_means: Vector


def get_noise_sd(scene: Scene) -> float:
    """Return σ: the population's, the user's, or by default about a twentieth of y's range."""
    data = scene.data
    if data.population:
        return data.population.noise
    if scene.simulation.sigma is not None:
        return scene.simulation.sigma
    return float(f"{(data.axis_limits[3] - data.axis_limits[2]) / 30:.0e}")


def get_signal(scene: Scene) -> Vector:
    """Return what the noise is added to: the true curve where known, else y itself."""
    inputs, y = scene.data.training
    return scene.data.population.compute_signal(inputs) if scene.data.population else y


def describe_resampling(scene: Scene) -> Message:
    count, sigma = scene.simulation.resample_count, get_noise_sd(scene)
    if scene.data.population:
        return create_message(
            "{count} resamples: same x, new noise (σ = {sigma})", count=count, sigma=sigma
        )
    return create_message("{count} resamples: y plus noise (σ = {sigma})", count=count, sigma=sigma)


def generate_resampled_targets(scene: Scene) -> Matrix:
    return resample_targets(
        get_signal(scene),
        get_noise_sd(scene),
        scene.simulation.resample_count,
        scene.simulation.seed,
    )


def fit_resamples(scene: Scene, penalty: Penalty) -> ResampleFits:
    design, targets = get_design_matrix(scene.data, scene.basis), generate_resampled_targets(scene)
    value = penalty.get_hyperparameter_value(scene.basis)
    coefficients = penalty.family.refit_targets(design, targets, value)
    return ResampleFits(coefficients, targets.mean(axis=1))


def predict_resamples(scene: Scene, inputs: Matrix) -> Matrix:
    """Return the current model's predictions, a row for each resample."""
    coefficients, y_means = fit_resamples(scene, scene.penalty)
    predictions: Matrix = (
        y_means[:, None] + coefficients @ get_current_fit(scene).design.transform(inputs).T
    )
    return predictions
