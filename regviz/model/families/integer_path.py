"""The path of a family with an integer hyperparameter, in which any value may be inaccurate."""

from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Mask, Matrix, Vector
from regviz.model.families.hyperparameter import AxisRange
from regviz.model.families.protocol import CoefficientPath, PathBatch
from regviz.model.linalg.precision import ignore_float_errors, require_finite


@dataclass(frozen=True, eq=False)
class IntegerPath(CoefficientPath):
    """A batch with k = 1. The results at an inaccurate value are NaN."""

    batch: PathBatch
    default_range: AxisRange

    @ignore_float_errors
    def compute_coefficients(self, values: Vector) -> Matrix:
        coefficients: Matrix = self.batch.compute_coefficients(values)[0] + 0.0  # removes −0.0
        return coefficients

    def compute_default_range(self) -> AxisRange:
        return self.default_range

    def compute_solution(self, value: float) -> Vector:
        return require_finite(super().compute_solution(value))

    def compute_predictions(self, values: Vector, inputs: Matrix) -> Matrix:
        w = self.compute_coefficients(values)
        is_accurate = np.isfinite(w).all(axis=1)
        predictions = np.full((len(values), len(inputs)), np.nan)
        predictions[is_accurate] = self.design.predict(w[is_accurate], inputs)
        return predictions

    def is_determined(self, values: Vector) -> Mask:
        return self.batch.is_determined(values)
