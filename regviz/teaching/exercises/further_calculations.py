"""Calculations beyond the chapter: priors, early stopping and subsets."""

import math
from itertools import accumulate

import numpy as np

from regviz.figures.calculation.terms import TableTerm, create_line
from regviz.figures.content import Axis, Figure
from regviz.figures.marks import (
    Color,
    Label,
    Line,
    Mark,
    ReferenceLine,
    Scatter,
)
from regviz.i18n import Message, create_message, format_subscript, format_superscript, join_messages
from regviz.model.arrays import Vector
from regviz.model.families.filters import EarlyStoppingFamily
from regviz.state.scene import Scene
from regviz.teaching.exercises.definition import (
    AnswerState,
    Exercise,
    Mistake,
    Picture,
    TableRow,
    Variant,
)
from regviz.teaching.exercises.equations import create_math, create_quotient, create_step
from regviz.teaching.exercises.pictures import (
    build_answer_marks,
    create_curve_picture,
    create_singular_values_picture,
)
from regviz.teaching.exercises.samples import draw_singular_values
from regviz.teaching.exercises.stream import RandomStream

_SUBSET_ROW_COUNT = 100


def _draw_prior_lambda(stream: RandomStream) -> Variant:
    sigma, width = (
        stream.draw_integer(4, 50) / 10,
        stream.draw_item((0.2, 0.25, 0.4, 0.5, 0.8, 2.0, 2.5, 4.0)),
    )
    power = stream.draw_item((1, 2))  # the penalty is |w|^power
    answer = sigma**2 / width**power
    if power == 2:
        prior = create_message(
            "Each coefficient has a Gaussian prior with standard deviation τ = {width}. "
            "For which λ is the posterior's mode the minimum of ‖y − Xw‖² + λ‖w‖²?",
            width=width,
        )
        prior_term, multiplier, symbol = create_quotient("‖w‖²", "2 τ²"), "2σ²", "τ²"
        mistake = Mistake(
            sigma**2 / width,
            create_message("You did not square τ. The Gaussian prior divides w² by 2τ²."),
        )
    else:
        prior = create_message(
            "Each coefficient has a Laplace prior, proportional to exp(−|w|/b), with b "
            "= {width}. For which λ is the posterior's mode the minimum of ½‖y − Xw‖² + "
            "λ‖w‖₁?",
            width=width,
        )
        prior_term, multiplier, symbol = create_quotient("‖w‖₁", "b"), "σ²", "b"
        mistake = Mistake(
            2 * answer,
            create_message("You left out the ½ before the squared errors, which doubles λ."),
        )

    w = width * np.linspace(-4, 4, 161)

    def compute_density(lam: float) -> Vector:
        """Return p(w)/p(0) of the prior that corresponds to `lam`."""
        return np.exp(-max(lam, 0) * np.abs(w) ** power / (power * sigma**2))

    def build_marks(lam: float, color: Color, label: Message) -> list[Mark]:
        density, anchors = compute_density(lam), [100, 60, 110, 50]
        return [
            Line(w, density, color, 2.4),
            Label(w[anchors], density[anchors], label, color, "right", True),
        ]

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        marks = [
            Line(w, compute_density(answer), "ink", 2.0),
            *build_answer_marks(state, answer, build_marks),
        ]
        return Figure(Axis("w", w[0], w[-1]), Axis("p(w)/p(0)", 0, 1.1), marks)

    return Variant(
        question=join_messages(
            " ",
            [
                create_message(
                    "The noise is Gaussian with standard deviation σ = {sigma}.", sigma=sigma
                ),
                prior,
            ],
        ),
        given={"sigma": sigma, "width": width, "power": power},
        answer=answer,
        tolerance=0.005,
        mistakes=[
            mistake,
            Mistake(
                1 / answer,
                create_message("The ratio is upside down. A narrower prior means a larger λ."),
            ),
            Mistake(
                answer / sigma,
                create_message(
                    "You did not square σ. The likelihood divides the squared errors by 2σ²."
                ),
            ),
        ],
        solution=[
            create_line(
                create_message("Up to a constant, −ln of the posterior is"),
                [create_quotient("‖y − Xw‖²", "2 σ²"), " + ", prior_term],
            ),
            create_step(
                create_message("Multiply it by {factor}, and read off λ", factor=multiplier),
                (
                    "λ",
                    create_quotient("σ²", symbol),
                    create_quotient(sigma**2, width**power),
                    answer,
                ),
            ),
        ],
        pictures=[Picture("prior", create_message("The prior"), build_figure)],
    )


def _draw_early_stopping(stream: RandomStream) -> Variant:
    singular_values, index, step_count = (
        draw_singular_values(stream, 3),
        stream.draw_integer(1, 2),
        stream.draw_integer(2, 6),
    )
    largest, d = singular_values[0], singular_values[index]
    rate = (d / largest) ** 2

    def compute_factors(step_counts: Vector) -> Vector:
        return EarlyStoppingFamily().compute_factors(np.array([singular_values]), step_counts)[
            0, :, index
        ]

    answer = float(compute_factors(np.array([float(step_count)]))[0])
    axes = (
        Axis(create_message("Steps T"), 1, 4 * step_count, integer_ticks=True),
        Axis(create_message("Fraction kept"), 0, 1.1),
    )
    return Variant(
        question=create_message(
            "X has the singular values below. Gradient descent on ½‖y − Xw‖² starts at "
            "w = 0, with step size η = 1/d₁². What fraction of the least-squares "
            "component along v{index} has it reached after {count} steps?",
            index=format_subscript(index + 1),
            count=step_count,
        ),
        given={"singular_values": singular_values, "direction": index + 1, "steps": step_count},
        table=[TableRow("i", [1, 2, 3]), TableRow("dᵢ", singular_values)],
        answer=answer,
        tolerance=0.005,
        mistakes=[
            Mistake(
                1 - answer,
                create_message("That is the fraction that is still missing. Subtract it from 1."),
            ),
            Mistake(
                1 - (1 - d / largest) ** step_count,
                create_message(
                    "You used d in place of d². Each step closes the fraction ηd² of the "
                    "remaining gap."
                ),
            ),
            Mistake(
                step_count * rate,
                create_message("You added equal steps. The steps get shorter as the gap closes."),
            ),
        ],
        solution=[
            create_step(
                create_message("Each step closes this fraction of the remaining gap"),
                ("ηd²", create_quotient(d**2, largest**2), rate),
            ),
            create_step(
                create_message("Subtract the remaining gap from 1"),
                (
                    "f",
                    create_math("1 − (1 − {})" + format_superscript(step_count), rate),
                    round(answer, 4),
                ),
            ),
        ],
        pictures=[
            create_singular_values_picture(singular_values),
            create_curve_picture(
                create_message("Early stopping"), axes, compute_factors, (step_count, answer), "y"
            ),
        ],
    )


def _draw_subset_size(stream: RandomStream) -> Variant:
    variance, strong_count = stream.draw_integer(3, 8), stream.draw_integer(1, 3)
    # Each added feature lowers RSS by a multiple of σ̂² that BIC, Cp, half of Cp or none accepts.
    bounds = (
        [(5, 20)] * strong_count + [(2, 4)] * stream.draw_integer(1, 4 - strong_count) + [(1, 2)]
    )
    bounds += [(0, 1)] * (6 - len(bounds))
    gains = sorted(
        (stream.draw_integer(low * variance + 1, high * variance - 1) for low, high in bounds),
        reverse=True,
    )
    rss = np.array([*accumulate(gains[::-1], initial=variance * (_SUBSET_ROW_COUNT - 7))][::-1])
    sizes = np.arange(7)
    answer, half_size, bic_size = (
        int(np.argmin(rss + factor * sizes * variance))
        for factor in (2, 1, math.log(_SUBSET_ROW_COUNT))
    )
    scores = rss + 2 * sizes * variance

    def build_figure(_scene: Scene, state: AnswerState) -> Figure:
        marks: list[Mark] = [
            Line(sizes, rss, "training"),
            Scatter(sizes, rss, "training"),
            Label(sizes[2:], rss[2:], "RSS", side="below"),
        ]
        if state.is_finished:
            marks += [
                Line(sizes, scores, "validation"),
                Label(sizes[::-1], scores[::-1], "n·Cp", "validation"),
            ]
        marks += build_answer_marks(
            state,
            answer,
            lambda size, color, label: [
                ReferenceLine(x=min(max(size, -0.3), 6.3), color=color, width=2, label=label)
            ],
        )
        return Figure(
            Axis(create_message("Subset size K"), -0.4, 6.4, integer_ticks=True),
            Axis("RSS", 0.9 * rss[-1], 1.08 * scores.max()),
            marks,
        )

    return Variant(
        question=create_message(
            "The table has the lowest residual sum of squares (RSS) among the subsets "
            "of K features, with n = {count} and an estimated noise variance s² = "
            "{variance}. Which K does Cp = (RSS + 2Ks²)/n choose?",
            count=_SUBSET_ROW_COUNT,
            variance=variance,
        ),
        given={"rss": rss.tolist(), "variance": variance, "n": _SUBSET_ROW_COUNT},
        table=[TableRow("K", sizes.tolist()), TableRow("RSS", rss.tolist())],
        is_answer_in_table=True,
        answer=answer,
        tolerance=0.1,
        mistakes=[
            Mistake(
                6,
                create_message(
                    "That size has the lowest RSS, as the largest always does. Add the penalty "
                    "2Ks²."
                ),
            ),
            Mistake(
                half_size,
                create_message("You left out the 2. Each feature must lower RSS by more than 2s²."),
            ),
            Mistake(
                bic_size,
                create_message("That is BIC's choice, whose penalty has ln n in place of 2."),
            ),
        ],
        solution=[
            create_line(
                create_message("Add {penalty} for each feature", penalty=2 * variance),
                [TableTerm(("K", *map(str, sizes)), (("n·Cp", *map(str, scores)),))],
            ),
            create_step(create_message("Take the size with the lowest value"), ("K", answer)),
        ],
        pictures=[Picture("subsets", create_message("Best subset"), build_figure)],
    )


TOPIC_EXERCISES = (
    Exercise(
        "prior-lambda", "calculation", create_message("From a prior to λ"), _draw_prior_lambda
    ),
    Exercise(
        "early-stopping", "calculation", create_message("Early stopping"), _draw_early_stopping
    ),
    Exercise(
        "subset-size", "calculation", create_message("Choose a subset's size"), _draw_subset_size
    ),
)
