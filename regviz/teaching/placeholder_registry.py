"""The placeholders that a scene's text can use, by topic."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from regviz.analysis import fits, priors, subsets
from regviz.analysis.cross_validation import compute_cv_error
from regviz.analysis.prediction_errors import (
    compute_min_norm_error,
    compute_true_error,
    compute_validation_error,
    get_interpolation_threshold,
)
from regviz.analysis.unavailable import get_error_value
from regviz.figures.balls import compute_ball_solution
from regviz.figures.leakage import compute_mean_leakage_error
from regviz.figures.optimism import get_sample_scores
from regviz.i18n import Message, create_message
from regviz.model.families.ridge import compute_condition_number
from regviz.state.models import PARAMETERS
from regviz.teaching import placeholder_values as values


class Placeholder(NamedTuple):
    description: Message
    # Takes the scene, and also the argument if `example_argument` is not empty.
    evaluate: Callable[..., float | Message | None]
    example_argument: str = ""
    number_format: str = "3"


_PLACEHOLDERS_BY_TOPIC: dict[Message, dict[str, Placeholder]] = {
    create_message("Points and settings"): {
        "points": Placeholder(
            create_message("Number of training points"),
            lambda scene: scene.data.training_count,
            "",
            "6",
        ),
        "x": Placeholder(
            create_message("x of the first point"),
            values.create_element_getter(lambda scene: scene.data.inputs[:, scene.view.feature]),
            "1",
            "4",
        ),
        "y": Placeholder(
            create_message("y of the first point"),
            values.create_element_getter(lambda scene: scene.data.y),
            "1",
            "4",
        ),
        "degree": Placeholder(
            create_message("Degree, or number of features used"), lambda scene: scene.degree
        ),
        "lambda": Placeholder(create_message("λ of the current model"), values.get_lambda, "", "4"),
    },
    create_message("Predictions and coefficients"): {
        "prediction": Placeholder(
            create_message("Prediction at x = 20"), values.predict_at_x, "20", "4"
        ),
        "intercept": Placeholder(
            create_message("Intercept"),
            lambda scene: fits.get_current_fit(scene).intercept,
            "",
            "4",
        ),
        "coefficient": Placeholder(
            create_message("First coefficient"),
            values.create_element_getter(values.get_coefficients),
            "1",
        ),
        "norm": Placeholder(
            create_message("Norm of the coefficient vector"),
            lambda scene: fits.get_current_fit(scene).norm,
        ),
    },
    create_message("Errors"): {
        "training_error": Placeholder(
            create_message("Training error"),
            lambda scene: fits.get_current_fit(scene).training_error,
        ),
        "validation_error": Placeholder(
            create_message("Validation error"), partial(get_error_value, compute_validation_error)
        ),
        "noise_variance": Placeholder(
            create_message("Variance of the noise"), values.get_noise_variance
        ),
        "squared_bias": Placeholder(
            create_message("Squared bias, where the true curve is known"),
            values.compute_squared_bias,
        ),
        "variance": Placeholder(
            create_message("Variance of the fit, where the true curve is known"),
            lambda scene: values.decompose_error(scene).variance[0],
        ),
    },
    create_message("Ridge"): {
        "singular_value": Placeholder(
            create_message("Largest singular value"),
            values.create_element_getter(values.get_singular_values),
            "1",
        ),
        "eigenvalue": Placeholder(
            create_message("Square of the largest singular value"),
            values.create_element_getter(lambda scene: values.get_singular_values(scene) ** 2),
            "1",
            "4",
        ),
        "shrink_factor": Placeholder(
            create_message("Shrink factor of the first direction"),
            values.create_element_getter(values.compute_shrink_factors),
            "1",
        ),
        "df": Placeholder(create_message("Effective degrees of freedom"), values.compute_df),
        "condition_number": Placeholder(
            create_message("Condition number, with λ"),
            lambda scene: compute_condition_number(
                fits.get_svd(scene.data, scene.basis), values.get_ridge_lambda(scene)
            ),
        ),
    },
    create_message("Lasso"): {
        "zeros": Placeholder(
            create_message("Number of coefficients that the lasso sets to zero"),
            lambda scene: int(fits.get_current_fit(scene).zeroed.sum()),
        ),
        "lambda_max": Placeholder(
            create_message("Smallest λ at which the lasso keeps nothing"),
            values.compute_scene_lambda_max,
            "",
            "4",
        ),
        "selected": Placeholder(
            create_message("Percentage of resamples that keep the first feature"),
            values.create_element_getter(values.compute_selection_percentages),
            "1",
            ".0",
        ),
    },
    create_message("Cross-validation"): {
        "cv_error": Placeholder(
            create_message("Cross-validation error"), partial(get_error_value, compute_cv_error)
        ),
        "best": Placeholder(
            create_message("Degree or λ with the lowest CV error"),
            partial(values.get_cv_selection, one_se=False, return_error=False),
        ),
        "best_error": Placeholder(
            create_message("Lowest CV error"),
            partial(values.get_cv_selection, one_se=False, return_error=True),
        ),
        "one_se": Placeholder(
            create_message("Degree or λ that the one-SE rule takes"),
            partial(values.get_cv_selection, one_se=True, return_error=False),
        ),
        "one_se_error": Placeholder(
            create_message("CV error of the one-SE choice"),
            partial(values.get_cv_selection, one_se=True, return_error=True),
        ),
        "winner_score": Placeholder(
            create_message("Average best CV score among 100 subsets"),
            partial(values.get_optimism_score, field="best_score"),
            "100",
        ),
        "winner_nested": Placeholder(
            create_message("Average nested CV error of choosing among 100 subsets"),
            partial(values.get_optimism_score, field="nested"),
            "100",
        ),
        "winner_test": Placeholder(
            create_message("Average test error of the best among 100 subsets"),
            partial(values.get_optimism_score, field="test"),
            "100",
        ),
        "sample_score": Placeholder(
            create_message("Best CV score among 100 subsets"),
            partial(values.get_optimism_score, field="best_score", get_scores=get_sample_scores),
            "100",
        ),
        "sample_nested": Placeholder(
            create_message("Nested CV error of choosing among 100 subsets"),
            partial(values.get_optimism_score, field="nested", get_scores=get_sample_scores),
            "100",
        ),
        "sample_test": Placeholder(
            create_message("Test error of the best among 100 subsets"),
            partial(values.get_optimism_score, field="test", get_scores=get_sample_scores),
            "100",
        ),
    },
    create_message("Priors, balls and leakage"): {
        "sigma": Placeholder(
            create_message("Assumed noise σ of the prior and the posterior"),
            priors.get_assumed_noise_sd,
        ),
        "prior_width": Placeholder(
            create_message("Width of the prior: τ for ridge, b for the lasso"),
            priors.compute_prior_width,
        ),
        "coefficient_sd": Placeholder(
            create_message("Posterior sd of the first ridge coefficient"),
            values.create_element_getter(
                lambda scene: priors.get_posterior(scene).compute_coefficient_sds()
            ),
            "1",
        ),
        "prediction_sd": Placeholder(
            create_message("Posterior sd of the ridge curve at x = 120"),
            values.compute_prediction_sd,
            "120",
        ),
        "q": Placeholder(
            create_message("Exponent q of the ℓq ball"),
            lambda scene: scene.simulation.norm_exponent,
        ),
        "ball_coefficient": Placeholder(
            create_message("First coefficient where the ℓq ball touches the ellipse"),
            values.create_element_getter(compute_ball_solution),
            "1",
        ),
        "leakage_outside": Placeholder(
            create_message("CV error on noise, choosing among 500 features before splitting"),
            partial(compute_mean_leakage_error, field="outside"),
            "500",
            ".2",
        ),
        "leakage_inside": Placeholder(
            create_message("CV error on noise, choosing among 500 features inside each fold"),
            partial(compute_mean_leakage_error, field="inside"),
            "500",
            ".2",
        ),
    },
    create_message("Further methods"): {
        **{
            parameter.name: Placeholder(
                parameter.label, partial(values.get_parameter_value, parameter=parameter), "", "10"
            )
            for parameter in PARAMETERS
            if isinstance(parameter.label, Message)
        },
        "features": Placeholder(
            create_message("Names of the features in use"), subsets.list_used_features
        ),
        "subset_count": Placeholder(
            create_message("Number of subsets of the features"),
            lambda scene: 2.0**scene.degree,
            "",
            "10",
        ),
        "cp_size": Placeholder(
            create_message("Subset size that Cp chooses"),
            lambda scene: subsets.choose_sizes(scene).cp,
        ),
        "bic_size": Placeholder(
            create_message("Subset size that BIC chooses"),
            lambda scene: subsets.choose_sizes(scene).bic,
        ),
        "cv_size": Placeholder(
            create_message("Subset size that cross-validation chooses"),
            lambda scene: subsets.choose_sizes(scene).cv,
        ),
        "threshold": Placeholder(
            create_message("Lowest degree that passes through every point"),
            lambda scene: get_interpolation_threshold(scene.data),
            "",
            "6",
        ),
        "min_norm_error": Placeholder(
            create_message("Validation error of the smallest-norm least-squares fit"),
            compute_min_norm_error,
        ),
        "true_error": Placeholder(
            create_message("Mean squared distance from the true curve"), compute_true_error
        ),
    },
}
PLACEHOLDERS = {
    name: placeholder
    for topic in _PLACEHOLDERS_BY_TOPIC.values()
    for name, placeholder in topic.items()
}


def _build_examples(placeholders: dict[str, Placeholder]) -> dict[str, Message]:
    return {
        f"{name}:{placeholder.example_argument}".removesuffix(":"): placeholder.description
        for name, placeholder in placeholders.items()
    }


# Examples as they are typed between braces, by topic.
PLACEHOLDER_EXAMPLES: dict[Message, dict[str, Message]] = {
    **{topic: _build_examples(group) for topic, group in _PLACEHOLDERS_BY_TOPIC.items()},
    create_message("With another model"): {
        "prediction:20 pin=1": create_message("Prediction of the first pinned curve at x = 20"),
        "validation_error degree=9": create_message("Validation error if the degree were 9"),
        "zeros model=lasso lambda=100": create_message(
            "Number of zeros if the lasso were fitted with λ = 100"
        ),
    },
}
