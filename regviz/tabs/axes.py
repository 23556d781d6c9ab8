"""Values of `Panel.get_axes_key` that several panels share."""

from collections.abc import Hashable

from regviz.figures.geometry import get_feature_pair
from regviz.state.scene import Scene


def get_fixed_axes(_scene: Scene) -> Hashable:
    """Return the key of axes that depend only on the data set's columns."""
    return None


def get_scaling(scene: Scene) -> Hashable:
    """Return the feature scaling, which sets the units of λ and of the coefficients."""
    return scene.standardize, scene.data.center, scene.data.scale, scene.data.basis_kind


def get_model_axes(scene: Scene) -> Hashable:
    """Return the key of axes that show the current model's hyperparameter, with any λ₂."""
    return scene.model.hyperparameter.id, get_scaling(scene)


def get_hyperparameter_axis(scene: Scene) -> Hashable:
    """Return the key of errors against the hyperparameter. Scaling does not affect the degree."""
    return None if scene.penalty.tunes_degree else (scene.model.id, get_scaling(scene))


def get_pair_axes(scene: Scene) -> Hashable:
    """Return the key of the plane of two features."""
    return get_scaling(scene), tuple(get_feature_pair(scene)) if scene.degree > 1 else None
