"""The lines that the calculations of all model families are assembled from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.analysis.fits import Fit, get_feature_names
from regviz.figures.calculation.numbers import (
    MAX_COLUMN_COUNT,
    MAX_ROW_COUNT,
    Selection,
    create_column,
    create_factor,
    create_matrix,
    create_rows,
    create_sum,
    get_shown_indices,
    join_equation,
    select_indices,
)
from regviz.figures.calculation.terms import (
    CalculationLine,
    Fraction,
    Link,
    MatrixTerm,
    Number,
    Prose,
    TableTerm,
    Term,
    create_line,
)
from regviz.figures.highlights import RowHighlight
from regviz.i18n import create_message, format_subscript
from regviz.model.arrays import Indices, Matrix, Vector
from regviz.state.dataset import Dataset
from regviz.state.scene import Scene

_MAX_NAME_LENGTH = 11
_RELATIVE_ROUNDOFF = 1e-12


@dataclass(frozen=True, eq=False)
class WorkedFit:
    """A scene's fit, with the rows and features that its calculation shows."""

    scene: Scene
    fit: Fit

    @property
    def row_count(self) -> int:
        return len(self.fit.design.y)

    @property
    def feature_count(self) -> int:
        return len(self.fit.coefficients)

    @cached_property
    def dataset_rows(self) -> Indices:
        """The index in the data set of each training row."""
        return np.flatnonzero(self.scene.data.in_training)

    @cached_property
    def rows(self) -> Selection:
        """The leading training rows, and the selected one."""
        row, selected_index = self.scene.view.selected_row, None
        if row is not None and row in self.dataset_rows:
            selected_index = int(np.searchsorted(self.dataset_rows, row))
        return select_indices(self.row_count, MAX_ROW_COUNT, selected_index)

    @cached_property
    def features(self) -> Selection:
        return select_indices(self.feature_count, MAX_COLUMN_COUNT)

    @cached_property
    def feature_symbols(self) -> list[Term]:
        return create_feature_symbols(self.scene.data, self.feature_count)

    @cached_property
    def squared_norms(self) -> Vector:
        """The diagonal of XᵀX."""
        norms: Vector = self.fit.design.column_norms**2
        return norms

    @cached_property
    def feature_means(self) -> Vector:
        design = self.fit.design
        scales = design.column_norms * design.sds / np.sqrt(self.row_count)
        return zero_below_roundoff(design.means, scales)

    @cached_property
    def y_mean(self) -> float:
        return float(self.fit.zero_roundoff(np.array(self.fit.design.y_mean)))

    def get_row_target(self, index: int) -> RowHighlight:
        return RowHighlight((int(self.dataset_rows[index]),))

    def get_x(self, rows: Sequence[int], column_count: int) -> Matrix:
        """Return the leading columns of X in `rows`, with roundoff as 0."""
        design = self.fit.design
        return zero_below_roundoff(
            design.x[rows, :column_count], design.column_norms[:column_count]
        )

    def compute_products(self, vector: Vector) -> Vector:
        """Return Xᵀ·`vector` for a vector on the scale of y, with roundoff as 0."""
        design = self.fit.design
        scale = np.linalg.norm(design.y) + 0.01 * np.sqrt(self.row_count) * abs(design.y_mean)
        return zero_below_roundoff(design.x.T @ vector, scale * design.column_norms)

    def create_feature_vector(self, values: Vector) -> Term:
        """Return a vector with an entry for each feature, or a number if there is one feature."""
        shown = get_shown_indices(self.features)
        if self.feature_count == 1:
            return Link(Number(float(values[0])), 0)
        return MatrixTerm(create_rows(self.features, [create_column(values[shown], shown, "4")]))

    def create_gram_matrix(self, diagonal_increment: float = 0.0) -> Term:
        """Return XᵀX + `diagonal_increment`·I."""
        shown = get_shown_indices(self.features)
        x, norms = self.fit.design.x[:, shown], self.fit.design.column_norms[shown]
        gram = zero_below_roundoff(x.T @ x, np.outer(norms, norms))
        gram += diagonal_increment * np.eye(len(shown))
        return create_matrix(gram, self.features, shown, None in self.features, style="5")


def zero_below_roundoff(values: Matrix, scales: Matrix | float) -> Matrix:
    """Return `values` with 0 for those that are roundoff in numbers of the size of `scales`."""
    return np.where(np.abs(values) <= _RELATIVE_ROUNDOFF * scales, 0.0, values)


def create_feature_symbols(data: Dataset, count: int) -> list[Term]:
    """Return u, u², … or the columns' names, each linked to its feature."""
    return [
        Link(
            name if data.is_polynomial and isinstance(name, str) else Prose(name, _MAX_NAME_LENGTH),
            j,
        )
        for j, name in enumerate(get_feature_names(data, count))
    ]


def create_input_header(scene: Scene) -> Term:
    """Return the header of the column that holds the data plot's x."""
    if scene.data.is_polynomial:
        return "x"
    return Prose(scene.data.get_input_label(scene.view.feature), _MAX_NAME_LENGTH)


def create_model_terms(
    intercept: float, coefficients: Vector, symbols: Sequence[Term], max_count: int
) -> list[Term]:
    """Return the terms of intercept + Σ coefficient·symbol. Terms that are 0 are omitted."""
    nonzero_features = np.flatnonzero(coefficients).tolist()
    terms: list[Term] = [Number(intercept, "5")]
    for position in select_indices(len(nonzero_features), max_count):
        if position is None:
            terms.append(" + ⋯")
            continue
        j = nonzero_features[position]
        product = Link((Number(abs(float(coefficients[j]))), " ", symbols[j]), j)
        terms.append((" − " if coefficients[j] < 0 else " + ", product))
    return terms


def build_design_line(worked: WorkedFit) -> CalculationLine:
    """Return X, whose headers say how each column is computed, and the centered y."""
    fit, rows = worked.fit, get_shown_indices(worked.rows)
    features, targets = get_shown_indices(worked.features), list(map(worked.get_row_target, rows))
    headers = [_create_column_definition(worked, j) for j in features]
    x = worked.get_x(rows, len(features))
    y = fit.zero_roundoff(fit.design.y[rows])[:, None]
    return create_line(
        create_message("Standardise the features and centre y")
        if fit.design.basis.standardize
        else create_message("Center the features and y"),
        join_equation(
            "X", create_matrix(x, worked.rows, targets, None in worked.features, headers)
        ),
        join_equation(
            "y − ȳ",
            create_matrix(
                y, worked.rows, targets, headers=[_create_difference("y", worked.y_mean)]
            ),
        ),
    )


def build_products_line(worked: WorkedFit, product_name: str = "Xᵀy") -> CalculationLine:
    """Return XᵀX and Xᵀy of one feature, written out as sums."""
    fit, count = worked.fit, worked.row_count
    rows = get_shown_indices(worked.rows) if count <= MAX_ROW_COUNT else list(range(MAX_ROW_COUNT))
    x, y = worked.get_x(rows, 1)[:, 0], fit.zero_roundoff(fit.design.y[rows])
    max_count = 4 if count <= 4 else 3
    squares = create_sum(
        count, lambda i: Link((create_factor(x[i]), "²"), worked.get_row_target(i)), max_count
    )
    products = create_sum(
        count,
        lambda i: Link((create_factor(x[i]), "·", create_factor(y[i])), worked.get_row_target(i)),
        max_count,
    )
    return create_line(
        create_message("Sum the squares and the products"),
        join_equation("XᵀX", squares, worked.create_feature_vector(worked.squared_norms)),
        join_equation(
            product_name,
            products,
            worked.create_feature_vector(worked.compute_products(fit.design.y)),
        ),
    )


def build_coefficients_line(worked: WorkedFit) -> CalculationLine:
    """Return the coefficients with no derivation, which is true of any family."""
    vector = worked.create_feature_vector(worked.fit.display_coefficients)
    return create_line(create_message("The fitted coefficients"), join_equation("w", vector))


def build_model_line(worked: WorkedFit) -> CalculationLine:
    """Return the intercept and the equation of the fitted model."""
    fit, w, symbols = worked.fit, worked.fit.display_coefficients, worked.feature_symbols
    sides: list[Term | list[Term]] = ["ȳ"]
    if fit.design.basis.standardize:
        # The coefficients multiply the columns of X, and not the features themselves.
        symbols = [f"X{format_subscript(j + 1)}" for j in range(len(w))]
    elif len(features := np.flatnonzero(worked.feature_means)):
        means, indices = worked.feature_means, features.tolist()
        products = [
            (" − ", Link((create_factor(means[j]), "·", create_factor(w[j])), j))
            for j in indices[:2]
        ]
        sides = [[Number(worked.y_mean, "5"), *products, *([" − ⋯"] if len(indices) > 2 else [])]]
    return create_line(
        create_message("The intercept and the model"),
        join_equation("w₀", *sides, Number(fit.intercept, "5")),
        join_equation("ŷ", create_model_terms(fit.intercept, w, symbols, MAX_COLUMN_COUNT)),
    )


def build_error_lines(worked: WorkedFit) -> list[CalculationLine]:
    """Return the table of fitted values and residuals, and the training error."""
    scene, fit, rows = worked.scene, worked.fit, get_shown_indices(worked.rows)
    inputs, y = scene.data.training
    residuals = fit.zero_roundoff(fit.residuals) * (fit.training_error > 0)
    headers: list[Term] = [create_input_header(scene), "y", "ŷ", "y − ŷ"]
    x = inputs[rows, scene.view.feature]
    columns = [x, y[rows], fit.zero_roundoff(y[rows] - residuals[rows]), residuals[rows]]
    if scene.data.is_polynomial:
        basis = fit.design.basis
        headers.insert(1, "u")
        columns.insert(1, zero_below_roundoff(x - basis.center, abs(basis.center)) / basis.scale)
    targets = list(map(worked.get_row_target, rows))
    cells = create_rows(worked.rows, [create_column(column, targets) for column in columns])
    squares = create_sum(
        worked.row_count,
        lambda i: Link((create_factor(residuals[i]), "²"), worked.get_row_target(i)),
        4 if worked.row_count <= 4 else 3,
    )
    mean = Fraction(tuple(squares), str(worked.row_count))
    return [
        create_line(
            create_message("Predictions and residuals"), [TableTerm(tuple(headers), cells)]
        ),
        create_line(
            create_message("Training error"),
            join_equation("MSE", mean, Number(fit.training_error, "3")),
        ),
    ]


def _create_column_definition(worked: WorkedFit, j: int) -> Term:
    design = worked.fit.design
    definition = _create_difference(worked.feature_symbols[j], float(worked.feature_means[j]))
    if design.basis.standardize and not design.is_constant[j]:
        definition = Fraction(definition, Number(float(design.sds[j])))
    return Link(definition, j)


def _create_difference(term: Term, value: float) -> Term:
    return (term, " + " if value < 0 else " − ", Number(abs(value), "5")) if value else term
