"""Exercises on shrinkage along the singular directions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from regviz.analysis.fits import get_svd
from regviz.figures.calculation.terms import CalculationLine
from regviz.figures.content import Axis, Figure
from regviz.i18n import Message, create_message, format_subscript
from regviz.model.arrays import Vector
from regviz.model.families.ridge import compute_degrees_of_freedom, compute_shrink_factors
from regviz.state import edits
from regviz.state.scene import Scene
from regviz.tabs.registry import TABS
from regviz.teaching.exercises.builders import create_choice_variant, create_lambda_goal_variant
from regviz.teaching.exercises.definition import (
    AnswerState,
    Exercise,
    Mistake,
    Picture,
    TableRow,
    Variant,
)
from regviz.teaching.exercises.equations import (
    create_math,
    create_number_sum,
    create_quotient,
    create_step,
)
from regviz.teaching.exercises.pictures import (
    create_curve_picture,
    create_goal_picture,
    create_singular_values_picture,
)
from regviz.teaching.exercises.samples import draw_linear_scene, draw_singular_values
from regviz.teaching.exercises.stream import RandomStream

_UNSQUARED_FEEDBACK = create_message("You used d in place of d². The shrink factor is d²/(d² + λ).")
_COMPLEMENT_FEEDBACK = create_message(
    "You used λ/(d² + λ), the part that ridge removes. The shrink factor is the part that it keeps."
)
_NUMERATOR_FEEDBACK = create_message(
    "You used d/(d² + λ), which multiplies uᵀy. The shrink factor has d² in its numerator."
)
_DF_TOLERANCE = 0.2


def _list_factor_mistakes(d: Vector, lam: float) -> list[Mistake]:
    """Return the mistakes in a sum of shrink factors."""
    return [
        Mistake(float(np.sum(d / (d + lam))), _UNSQUARED_FEEDBACK),
        Mistake(float(np.sum(lam / (d**2 + lam))), _COMPLEMENT_FEEDBACK),
        Mistake(float(np.sum(d / (d**2 + lam))), _NUMERATOR_FEEDBACK),
    ]


def _create_factors_step(
    singular_values: Sequence[float], lam: float, indices: Iterable[int]
) -> CalculationLine:
    factors = compute_shrink_factors(np.array(singular_values), lam)
    equations = (
        (
            f"f{format_subscript(index + 1)}",
            create_quotient(
                square := singular_values[index] ** 2, create_math("{} + {}", square, lam)
            ),
            round(float(factors[index]), 4),
        )
        for index in indices
    )
    return create_step(create_message("The shrink factor is d²/(d² + λ)"), *equations)


def _create_factor_curve_picture(max_singular_value: float, lam: float, d: float) -> Picture:
    axes = (
        Axis(create_message("Singular value d"), 0, 1.1 * max_singular_value),
        Axis("d²/(d² + λ)", 0, 1.1),
    )
    function = partial(compute_shrink_factors, lambdas=lam)
    return create_curve_picture(
        create_message("Shrink factors"),
        axes,
        function,
        (d, float(function(np.array([d]))[0])),
        "y",
    )


def _draw_shrink_factor(stream: RandomStream) -> Variant:
    singular_values, index = draw_singular_values(stream, 3), stream.draw_integer(0, 2)
    lam, d = (
        stream.draw_item((2, 4, 5, 10, 15, 20, 25, 30, 40, 50)),
        np.array([singular_values[index]]),
    )
    return Variant(
        question=create_message(
            "X has the singular values below. At λ = {lam}, by what factor does ridge "
            "multiply the least-squares component along v{index}?",
            lam=lam,
            index=format_subscript(index + 1),
        ),
        given={"singular_values": singular_values, "lambda": lam, "direction": index + 1},
        table=[TableRow("i", [1, 2, 3]), TableRow("dᵢ", singular_values)],
        answer=float(compute_shrink_factors(d, lam)[0]),
        tolerance=0.005,
        mistakes=_list_factor_mistakes(d, lam),
        solution=[_create_factors_step(singular_values, lam, [index])],
        pictures=[
            create_singular_values_picture(singular_values),
            _create_factor_curve_picture(singular_values[0], lam, d[0]),
        ],
    )


def _draw_effective_df(stream: RandomStream) -> Variant:
    singular_values, lam = (
        draw_singular_values(stream, 3),
        stream.draw_item((1, 2, 4, 5, 9, 10, 16, 20, 25, 36)),
    )
    d = np.array(singular_values)
    answer = float(compute_degrees_of_freedom(d, lam))
    factors = compute_shrink_factors(d, lam).round(4)
    axes = Axis("λ", 0, 3 * lam), Axis("df(λ)", 0, 3.3)
    return Variant(
        question=create_message(
            "X has the singular values below. How many effective degrees of freedom, "
            "df(λ), has ridge at λ = {lam}? Do not count the intercept.",
            lam=lam,
        ),
        given={"singular_values": singular_values, "lambda": lam},
        table=[TableRow("dᵢ", singular_values)],
        answer=answer,
        tolerance=0.01,
        mistakes=[
            *_list_factor_mistakes(d, lam),
            Mistake(
                answer / 3,
                create_message("That is the mean of the shrink factors. df(λ) is their sum."),
            ),
            Mistake(
                3,
                create_message("That is the number of features, which df(λ) equals only at λ = 0."),
            ),
        ],
        solution=[
            _create_factors_step(singular_values, lam, range(3)),
            create_step(
                create_message("Add the shrink factors"),
                ("df(λ)", create_number_sum("{}", factors), round(answer, 3)),
            ),
        ],
        pictures=[
            create_singular_values_picture(singular_values),
            create_curve_picture(
                create_message("Effective degrees of freedom"),
                axes,
                partial(compute_degrees_of_freedom, d),
                (lam, answer),
                "y",
            ),
        ],
    )


def _draw_most_shrunk_direction(stream: RandomStream) -> Variant:
    singular_values, lam = draw_singular_values(stream, 4), stream.draw_item((5, 10, 20, 50))
    return create_choice_variant(
        stream,
        question=create_message(
            "The picture shows the singular values of X. At λ = {lam}, along which "
            "direction does ridge keep the smallest fraction of the least-squares "
            "solution?",
            lam=lam,
        ),
        given={"singular_values": singular_values, "lambda": lam},
        correct_option=create_message("Along v₄, where the data spread least."),
        wrong_options=[
            (
                create_message("Along v₁, where the data spread most."),
                create_message(
                    "A large d makes d²/(d² + λ) close to 1, so that direction is almost unchanged."
                ),
            ),
            (
                create_message("It keeps the same fraction along all four."),
                create_message(
                    "That holds only if the singular values are equal. Each direction has its "
                    "own shrink factor."
                ),
            ),
            (
                create_message("That depends on y."),
                create_message("The shrink factors depend only on the singular values and λ."),
            ),
        ],
        solution=[
            _create_factors_step(singular_values, lam, range(4)),
            create_step(create_message("The smallest singular value has the smallest factor.")),
        ],
        pictures=[create_singular_values_picture(singular_values)],
    )


def _draw_target_df(stream: RandomStream) -> Variant:
    scene = edits.set_lambda(draw_linear_scene(stream, "svd", (2, 1, 1, 0.5, 0.5), 0.7), 0.1)
    target = stream.draw_integer(3, 7) / 2
    d = get_svd(scene.data, scene.basis).singular_values
    lambdas = np.geomspace(1e3, 0.1, 400)
    low, high = np.interp(
        [target + _DF_TOLERANCE, target - _DF_TOLERANCE],
        compute_degrees_of_freedom(d, lambdas),
        lambdas,
    ).tolist()

    def find_failure(scene: Scene) -> Message | None:
        df = float(compute_degrees_of_freedom(d, scene.ridge_lambda))
        if abs(df - target) <= _DF_TOLERANCE:
            return None
        return create_message(
            "At this λ the shrink factors add up to {df:3}. A larger λ lowers the sum.", df=df
        )

    def build_factors_figure(scene: Scene, state: AnswerState) -> Figure:
        figure = cast("Figure", factors_panel.build(scene))
        return replace(figure, caption=None, scrub=None if state.is_finished else figure.scrub)

    factors_panel, df_panel = (TABS["svd"].panels[name] for name in ("shrink-factors", "df"))
    factors = compute_shrink_factors(d, (low + high) / 2).round(2)
    return create_lambda_goal_variant(
        scene,
        (low, high),
        question=create_message(
            "Each dot is the shrink factor of one of five directions. Drag λ until "
            "ridge has {target} effective degrees of freedom, to within {tolerance}.",
            target=target,
            tolerance=_DF_TOLERANCE,
        ),
        given={"df": target},
        find_failure=find_failure,
        explanation=create_step(
            create_message("Add the shrink factors, here at λ = {lam:3}", lam=(low + high) / 2),
            ("df(λ)", create_number_sum("{}", factors), float(factors.sum())),
        ),
        pictures=[
            Picture(factors_panel.id, factors_panel.title, build_factors_figure),
            create_goal_picture(df_panel, low, high, reveals_answer=True),
        ],
    )


TOPIC_EXERCISES = (
    Exercise(
        "shrink-factor", "calculation", create_message("A shrink factor"), _draw_shrink_factor
    ),
    Exercise(
        "most-shrunk",
        "choice",
        create_message("Which direction shrinks most?"),
        _draw_most_shrunk_direction,
    ),
    Exercise(
        "effective-df", "calculation", create_message("Degrees of freedom"), _draw_effective_df
    ),
    Exercise("target-df", "goal", create_message("Reach a given df"), _draw_target_df),
)
