"""Figures that need no fit, shown while the full figure is being computed."""

from regviz.figures.content import Axis, Figure
from regviz.figures.data_points import get_default_axis_limits, get_drawn_rows, get_marker_size
from regviz.figures.marks import Scatter
from regviz.i18n import create_message
from regviz.state.scene import Scene


def build_points_figure(scene: Scene) -> Figure:
    """Return the data panel's axes and points."""
    data, feature = scene.data, scene.view.feature
    limits, rows = get_default_axis_limits(data, feature), get_drawn_rows(scene)
    x, y, is_training = data.inputs[rows, feature], data.y[rows], data.in_training[rows]
    size = get_marker_size(len(rows))
    return Figure(
        Axis(data.get_input_label(feature), *limits[:2]),
        Axis(data.target_label, *limits[2:]),
        [
            Scatter(x[is_training], y[is_training], "training", size),
            Scatter(x[~is_training], y[~is_training], "validation", size, "square"),
        ],
        subtitle=create_message("Computing…"),
    )
