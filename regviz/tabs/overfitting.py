"""The overfitting tab: least squares, by degree. docs/mathematics.md states the thresholds."""

from regviz.analysis.prediction_errors import (
    ErrorCurves,
    compute_min_norm_error,
    get_degree_errors,
    get_validation_samples,
)
from regviz.analysis.sweeps import describe_model_size
from regviz.figures import learning_curve
from regviz.i18n import Message, create_message, join_messages
from regviz.state.scene import Scene
from regviz.tabs import controls, panels
from regviz.tabs.axes import get_fixed_axes
from regviz.tabs.metrics import format_errors, is_rank_deficient
from regviz.tabs.tab import Panel, SummaryText, Tab

# A model is "about right" if the lowest validation error is at most this much below its own.
VALIDATION_TOLERANCE_PERCENT = 20


def _summarize_overfitting(scene: Scene) -> SummaryText:
    metrics = format_errors(scene)
    if (error := _get_min_norm_error(scene)) is not None:  # replaces "undetermined"
        metrics[-1] = create_message("validation error {error:3}", error=error)
    return metrics, describe_fit(scene)


def describe_fit(scene: Scene) -> Message:
    """Return whether the least-squares fit underfits or overfits, with the evidence."""
    row_count, curves = scene.data.training_count, get_degree_errors(scene)
    if row_count == 1:
        return create_message("One point determines only a horizontal line. Add more points.")
    if _get_min_norm_error(scene) is not None:
        return _describe_min_norm_fit(scene, curves)
    if is_rank_deficient(scene):
        return create_message(
            "These points cannot determine {count} coefficients. Many fits are equally good; "
            "this is the one with the smallest norm.",
            count=scene.degree + 1,
        )
    if curves.determined[scene.degree]:
        return _compare_model_sizes(scene, curves)
    if row_count == scene.degree + 1:
        return create_message(
            "Overfitting: the fit needs every point to pin it down, so a training error of "
            "{training:3} says nothing about new data.",
            training=curves.training[scene.degree],
        )
    return create_message(
        "Some fold's training points cannot determine this model, so it is never chosen."
    )


def _get_min_norm_error(scene: Scene) -> float | None:
    """Return the minimum-norm fit's validation error, if the user chose a basis to study it in."""
    is_studied = scene.basis.kind != "powers" and get_validation_samples(scene.data) is not None
    return compute_min_norm_error(scene) if is_studied and is_rank_deficient(scene) else None


def _describe_min_norm_fit(scene: Scene, curves: ErrorCurves) -> Message:
    best_degree, lowest_error = curves.minimum
    return create_message(
        "Of the many equally good fits, this has the smallest norm in this basis. The best "
        "unique fit has {size}, and validation error {lowest:3}.",
        lowest=lowest_error,
        size=describe_model_size(scene.data, best_degree),
    )


def _compare_model_sizes(scene: Scene, curves: ErrorCurves) -> Message:
    best_degree, lowest_error = curves.minimum
    training, validation = curves.training[scene.degree], curves.validation[scene.degree]
    if lowest_error >= (1 - VALIDATION_TOLERANCE_PERCENT / 100) * validation:
        if scene.degree and validation >= curves.validation[0]:
            return create_message(
                "This model predicts no better than the mean of y, whose validation error is "
                "{error:3}.",
                error=curves.validation[0],
            )
        max_size = describe_model_size(scene.data, len(curves.validation) - 1)
        if best_degree == scene.degree:
            return create_message(
                "About right: no model up to {size} has a lower validation error.", size=max_size
            )
        return create_message(
            "About right: no model up to {size} has a validation error more than {percent}% lower.",
            size=max_size,
            percent=VALIDATION_TOLERANCE_PERCENT,
        )
    best_size = describe_model_size(scene.data, best_degree)
    if best_degree < scene.degree:
        verdict = create_message("Overfitting: a simpler model predicts new points better.")
    elif training > lowest_error:
        verdict = create_message(
            "Underfitting: even the training error is above the best validation error."
        )
    else:
        verdict = create_message("A larger model predicts new points better.")
    evidence = create_message(
        "The validation error is lowest with {size}: {error:3}.", size=best_size, error=lowest_error
    )
    return join_messages(" ", [verdict, evidence])


TAB = Tab(
    title=create_message("Overfitting"),
    default_panels=(panels.DATA, panels.ERRORS, panels.COEFFICIENTS),
    extra_panels=(
        panels.CALCULATION,
        panels.BIAS_VARIANCE,
        Panel(
            "learning-curve",
            create_message("Learning curve"),
            learning_curve.build_learning_curve_figure,
            is_slow=True,
            get_axes_key=get_fixed_axes,
        ),
    ),
    controls=(
        *controls.create_model_controls("overfitting"),
        *controls.DATA_CONTROLS,
        controls.PROBES,
        controls.PIN,
        controls.UNPIN,
        *controls.COMMON_GROUPS,
    ),
    summarize=_summarize_overfitting,
)
