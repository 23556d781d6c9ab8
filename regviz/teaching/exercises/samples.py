"""The random data sets of the exercises. Changing a draw changes students' homework."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz.analysis.fits import format_u_definition
from regviz.figures.calculation.terms import CalculationLine
from regviz.i18n import Message, create_message, format_subscript, join_messages
from regviz.model.arrays import Vector
from regviz.model.population import Population
from regviz.state import edits
from regviz.state.dataset import create_dataset
from regviz.state.presets import create_table_scene
from regviz.state.scene import Overlays, Scene
from regviz.state.tab_ids import TabId
from regviz.teaching.exercises.definition import GivenValue, TableRow
from regviz.teaching.exercises.equations import create_number_sum, create_step
from regviz.teaching.exercises.stream import RandomStream

# Each sums to 0, as the chapter's does.
_U_PATTERNS = (
    (-3, -1, 1, 3), (-2, -1, 1, 2), (-3, -2, 2, 3), (-3, 0, 1, 2),
    (-2, -1, 0, 3), (-4, -1, 2, 3), (-3, -2, 1, 4), (-4, -2, 2, 4),
)  # fmt: skip
_AREA, _PRICE = create_message("Area (m²)"), create_message("Price (billion đồng)")


@dataclass(frozen=True, eq=False)
class Apartments:
    """Four apartments with Σu = 0, and the sums from which their line follows."""

    scene: Scene
    u: Vector
    y: Vector
    mean: float
    sum_of_squares: float  # Σu²
    z: float  # Σu(y − ȳ)

    @property
    def slope(self) -> float:
        return self.z / self.sum_of_squares

    @property
    def given(self) -> dict[str, GivenValue]:
        basis = self.scene.basis
        return {**get_given_data(self.scene), "center": basis.center, "scale": basis.scale}

    @property
    def table(self) -> list[TableRow]:
        return [
            TableRow("x (m²)", self.scene.data.inputs[:, 0].tolist()),
            TableRow("u", self.u.tolist()),
            TableRow("y", self.y.tolist()),
        ]

    def get_area(self, u: float) -> float:
        return self.scene.basis.center + self.scene.basis.scale * u

    def create_question(self, *sentences: Message) -> Message:
        introduction = create_message(
            "Four apartments have areas x and prices y (billion đồng), and {u}.",
            u=format_u_definition(self.scene.basis),
        )
        return join_messages(" ", [introduction, *sentences])

    def create_sum_steps(self) -> list[CalculationLine]:
        deviations = self.y - self.mean
        return [
            create_step(
                create_message("Since Σu = 0, the intercept is the mean price"),
                ("a", "ȳ", self.mean),
            ),
            create_step(
                create_message("Compute the two sums"),
                ("Σu²", create_number_sum("{}", self.u**2), self.sum_of_squares),
                ("z", "Σu(y − ȳ)", create_number_sum("{}·{}", self.u, deviations), self.z),
            ),
        ]


def draw_apartments(stream: RandomStream, tab: TabId) -> Apartments:
    u_values, center = stream.draw_item(_U_PATTERNS), 10 * stream.draw_integer(7, 11)
    level, slope = stream.draw_integer(22, 40), stream.draw_integer(2, 4)
    tenths = [level + slope * u + stream.draw_integer(-3, 3) for u in u_values]
    tenths[-1] += sum(tenths) % 2  # the mean then has at most two decimals
    u, y = np.array(u_values, dtype=float), np.array(tenths) / 10
    data = replace(
        create_dataset(center + 10 * u[:, None], y, (_AREA.template,), _PRICE.template),
        center=float(center),
        scale=10.0,
        axis_limits=(center - 68.0, center + 68.0, -0.5, 7.5),
        preset="apartments",  # translates the column names
    )
    scene = edits.open_tab(create_table_scene(data, standardize=False), tab)
    return Apartments(scene, u, y, sum(tenths) / 40, float(u @ u), float(u @ np.array(tenths)) / 10)


def draw_wave_scene(stream: RandomStream, tab: TabId, row_count: int) -> Scene:
    """Return noisy points of a sine wave, whose true curve is hidden."""
    amplitude = stream.draw_item((-1.0, 1.0))
    population = Population(
        "wave", (amplitude,), 0.25, (0,), (1.0,), size=row_count, seed=stream.draw_seed()
    )
    inputs, y = population.draw_training_rows()
    data = create_dataset(inputs.round(4), y.round(2), ("x",), "y")
    data = replace(data, population=population, axis_limits=(-0.08, 1.08, -2.0, 2.0))
    return edits.open_tab(create_table_scene(data, overlays=Overlays(true_curve=False)), tab)


def draw_linear_scene(
    stream: RandomStream, tab: TabId, weights: Sequence[float], correlation: float = 0.0
) -> Scene:
    """Return 30 noisy rows of a linear model with the shuffled `weights`, in random signs."""
    count = len(weights)
    signed_weights = tuple(stream.draw_item((-1, 1)) * w for w in stream.draw_permutation(weights))
    population = Population(
        "linear",
        signed_weights,
        1.0,
        tuple(range(count)),
        (1.0,) * count,
        correlation=correlation,
        correlated_count=count,
        size=30,
        seed=stream.draw_seed(),
    )
    inputs, y = population.draw_training_rows()
    names = tuple(f"x{format_subscript(index + 1)}" for index in range(count))
    return edits.open_tab(
        create_table_scene(create_dataset(inputs.round(2), y.round(2), names, "y")), tab
    )


def draw_singular_values(stream: RandomStream, count: int) -> list[float]:
    """Return `count` distinct integers from 1 to 12, in descending order."""
    return sorted(map(float, stream.draw_permutation(range(1, 13))[:count]), reverse=True)


def get_given_data(scene: Scene) -> dict[str, GivenValue]:
    data = scene.data
    return {
        "x": (data.inputs[:, 0] if data.is_polynomial else data.inputs).tolist(),
        "y": data.y.tolist(),
    }
