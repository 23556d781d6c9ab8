"""Cross-validation of any model family. Each fold is fitted once, for all hyperparameter values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.basis import Basis
from regviz.model.design_matrix import DesignMatrix, build_design_matrix
from regviz.model.families.protocol import LeaveOneOutShortcut, ModelFamily, PathBatch
from regviz.model.linalg.precision import ignore_float_errors, require_finite
from regviz.model.linalg.problem_batch import MAX_CHUNK_SIZE, iterate_chunks
from regviz.model.standardization import Scaler, build_augmented_matrix
from regviz.model.validation.folds import Folds
from regviz.model.validation.training_sets import iterate_training_sets

# Above this many coefficients, a batch stores the predictions for its test rows instead.
MAX_STORED_COEFFICIENTS = 8 * MAX_CHUNK_SIZE


@dataclass(frozen=True, eq=False)
class _FoldBatch:
    """The paths of k folds, and their test rows, padded to a common count t."""

    fold_indices: Indices  # (k,)
    scaler: Scaler
    paths: PathBatch
    test_rows: Indices  # (k, t)
    is_test_row: Mask  # (k, t); False for padding
    y: Matrix  # (k, t), centered
    x: Matrix | None  # (k, t, d); None if `paths` is projected onto the test rows

    def compute_residuals(self, values: Vector) -> Matrix:
        """Return the test residuals (k, m, t), with 0 for padding."""
        predictions = self.paths.compute_coefficients(values)
        if self.x is not None:
            predictions = predictions @ self.x.mT
        return np.subtract(self.y[:, None], predictions, out=predictions)

    def compute_squared_errors(self, values: Vector) -> Matrix:
        """Return the sum of each fold's squared test residuals, with shape (k, m)."""
        k, t = self.y.shape
        width = max(self.paths.vectors.shape[1:])
        errors = np.empty((k, len(values)))
        is_pending = np.ones(len(values), dtype=bool)
        if self.x is not None and t > max(100, 4 * self.x.shape[2]):
            for chunk in iterate_chunks(len(values), k * width):
                errors[:, chunk] = self._expand_squared_errors(values[chunk])
            is_pending = ~np.isfinite(errors).all(axis=0)
        pending = np.flatnonzero(is_pending)
        for chunk in iterate_chunks(len(pending), k * (t + width)):
            residuals = self.compute_residuals(values[pending[chunk]])
            errors[:, pending[chunk]] = np.vecdot(residuals, residuals)
        return errors

    @cached_property
    def _test_statistics(self) -> tuple[Matrix, Matrix, Matrix]:
        """XᵀX (k, d, d), Xᵀy (k, 1, d) and yᵀy (k, 1) of the test rows."""
        assert self.x is not None
        return self.x.mT @ self.x, self.y[:, None] @ self.x, np.vecdot(self.y, self.y)[:, None]

    def _expand_squared_errors(self, values: Vector) -> Matrix:
        """Return yᵀy − 2wᵀXᵀy + wᵀXᵀXw (k, m), or NaN where it keeps fewer than 11 digits."""
        gram, correlations, squared_y_norms = self._test_statistics
        w = self.paths.compute_coefficients(values)
        errors: Matrix = squared_y_norms + np.vecdot(w @ gram - 2 * correlations, w)
        squared_norms = gram.diagonal(axis1=1, axis2=2)
        magnitudes: Matrix = squared_y_norms + np.matvec(np.abs(w), np.sqrt(squared_norms)) ** 2
        # The bounds 1e-100 and 1e80 make underflow in `gram` negligible.
        is_accurate = (errors > 1e-5 * magnitudes + 1e-100) & (
            np.abs(w).max(axis=2, initial=0.0) < 1e80
        )
        return np.where(is_accurate, errors, np.nan)


@dataclass(frozen=True, eq=False)
class _FoldFitter:
    """The data and settings from which any fold can be fitted."""

    family: ModelFamily
    augmented: Matrix  # (n, d + 1): [features, y]
    is_polynomial: bool
    basis: Basis
    folds: Folds
    min_value: float

    def fit_batches(self, requested_folds: Indices) -> Iterator[_FoldBatch]:
        """Fit each of `requested_folds` on its training rows only."""
        rows_by_fold = self.folds.row_folds.argsort(kind="stable")
        fold_sizes = np.bincount(self.folds.row_folds)
        fold_starts = fold_sizes.cumsum() - fold_sizes
        d = self.augmented.shape[1] - 1
        should_project = (
            len(requested_folds) > 1
            and len(requested_folds) * d * d > MAX_STORED_COEFFICIENTS
            and fold_sizes.max() < d
        )
        for fold_indices, scaler, problems in iterate_training_sets(
            self.augmented,
            self.basis,
            self.is_polynomial,
            self.folds,
            requested_folds,
            self.family,
        ):
            paths = self.family.fit_batch(problems, self.min_value)
            offsets = np.arange(fold_sizes[fold_indices].max())
            is_test_row = offsets < fold_sizes[fold_indices, None]
            test_rows = rows_by_fold[fold_starts[fold_indices, None] + offsets * is_test_row]
            test_data = self.augmented.take(test_rows, axis=0)
            x = scaler.transform(test_data[..., :-1])
            y = test_data[..., -1] - scaler.origin[..., -1] - scaler.offset[..., -1]
            x[~is_test_row] = y[~is_test_row] = 0.0
            if should_project:
                paths = paths.project_onto_rows(x)
            stored_x = None if should_project else x
            yield _FoldBatch(fold_indices, scaler, paths, test_rows, is_test_row, y, stored_x)


@dataclass(frozen=True, eq=False)
class FoldFits:
    """The fitted folds, which can be evaluated at any m values of the hyperparameter."""

    _fitter: _FoldFitter
    _batches: tuple[_FoldBatch, ...]  # with a shortcut, only the folds that it cannot compute
    _shortcut: LeaveOneOutShortcut | None

    @ignore_float_errors
    def compute_errors(self, values: Vector) -> Matrix:
        """Return the MSE (test folds, m). A column is NaN if any of its folds is inaccurate."""
        folds, m = self._fitter.folds, len(values)
        errors = np.empty((folds.row_folds.max() + 1, m))
        if self._shortcut:
            for rows in iterate_chunks(len(errors), m + self._fitter.augmented.shape[1]):
                errors[folds.row_folds[rows]] = self._shortcut.compute_residuals(values, rows) ** 2
        for batch in self._get_batches(values):
            row_counts = batch.is_test_row.sum(axis=1)[:, None]
            errors[batch.fold_indices] = batch.compute_squared_errors(values) / row_counts
        if folds.test_folds != range(len(errors)):
            errors = errors[folds.test_fold_array]
        errors[:, ~np.isfinite(errors.sum(axis=0))] = np.nan
        return errors

    @ignore_float_errors
    def predict_held_out(self, value: float) -> Vector:
        """Return each row's out-of-fold prediction (n,), with NaN for rows in no test fold."""
        y, values = self._fitter.augmented[:, -1], np.array([value], dtype=float)
        residuals = np.full(len(y), np.nan)
        if self._shortcut:
            residuals = self._shortcut.compute_residuals(values, slice(None))[:, 0]
        for batch in self._get_batches(values):
            batch_residuals = batch.compute_residuals(values)[:, 0]
            residuals[batch.test_rows[batch.is_test_row]] = batch_residuals[batch.is_test_row]
        predictions: Vector = y - residuals
        folds = self._fitter.folds
        require_finite(predictions[np.isin(folds.row_folds, folds.test_fold_array)])
        return predictions

    @ignore_float_errors
    def predict(self, fold: int, value: float, inputs: Matrix) -> Vector:
        """Return the predictions (rows,) of one fold's model at `inputs` (rows, columns)."""
        values = np.array([value], dtype=float)
        stored_batches = (
            batch
            for batch in self._get_batches(values)
            if batch.x is not None and fold in batch.fold_indices
        )
        fitter = replace(self._fitter, min_value=value)
        batch = next(stored_batches, None) or next(fitter.fit_batches(np.array([fold])))
        index = batch.fold_indices.tolist().index(fold)
        scaler = batch.scaler.select_training_set(index)
        w = batch.paths.compute_coefficients(values)[index, 0]
        x = scaler.transform(fitter.basis.expand_inputs(inputs))[0]
        return require_finite(scaler.means[0, 0, -1] + x @ w)

    @ignore_float_errors
    def compute_raw_coefficients(self, fold_indices: Indices, values: Vector) -> Matrix:
        """Return each fold's intercept and coefficients of the uncentered, unscaled features.

        The shape is (len(fold_indices), m, 1 + d).
        """
        batches: Iterable[_FoldBatch] = self._batches
        if self._shortcut or any(
            batch.x is None or not batch.paths.can_evaluate(values) for batch in batches
        ):
            fitter = replace(self._fitter, min_value=values.min())
            chunks = iterate_chunks(len(fold_indices), self._fitter.augmented.shape[1] ** 2)
            batches = (each for chunk in chunks for each in fitter.fit_batches(fold_indices[chunk]))
        models: dict[int, Matrix] = {}
        for batch in batches:
            if np.isin(batch.fold_indices, fold_indices).any():
                means, divisors = batch.scaler.means, batch.scaler.divisors
                slopes = batch.paths.compute_coefficients(values) / divisors[..., :-1]
                intercepts = means[..., -1] - np.vecdot(slopes, means[..., :-1])
                terms = np.concatenate([intercepts[..., None], slopes], axis=2)
                models.update(zip(batch.fold_indices.tolist(), terms, strict=True))
        return require_finite(np.array([models[fold] for fold in fold_indices.tolist()]))

    def is_determined(self, values: Vector) -> Mask:
        """Return a mask (m,) of the values that every training set determines."""
        is_determined = np.ones(len(values), dtype=bool)
        if self._shortcut:
            is_determined &= self._shortcut.is_determined(values)
        for batch in self._batches:
            is_determined &= batch.paths.is_determined(values)
        return is_determined

    def _get_batches(self, values: Vector) -> Iterable[_FoldBatch]:
        """Return the stored batches, or refit them if their paths end before one of `values`."""
        if all(batch.paths.can_evaluate(values) for batch in self._batches):
            return self._batches
        fitter = replace(self._fitter, min_value=values.min())
        return fitter.fit_batches(fitter.folds.test_fold_array)


@ignore_float_errors
def fit_folds(
    family: ModelFamily,
    inputs: Matrix,
    y: Vector,
    basis: Basis,
    folds: Folds,
    min_value: float = 0.0,
    design: DesignMatrix | None = None,
) -> FoldFits:
    """Standardize and fit `inputs` (n, columns) and y (n,) on each fold's training rows.

    `min_value` is the smallest value that the caller expects to evaluate; a smaller one is still
    correct, but may cause a refit. `design` is the design matrix of all n rows, if the caller has
    it, so that a leave-one-out shortcut can reuse its SVD.
    """
    if len(y) < 2:
        raise ValueError(f"len(y) is {len(y)}; expected at least 2 rows for cross-validation")
    augmented = build_augmented_matrix(inputs, y, basis)
    fitter = _FoldFitter(family, augmented, inputs.shape[1] == 1, basis, folds, min_value)
    requested_folds = folds.test_fold_array
    shortcut = None
    if folds.is_leave_one_out:
        design = design or build_design_matrix(inputs, y, basis)
        shortcut = family.create_leave_one_out_shortcut(design)
    if shortcut:
        requested_folds = folds.row_folds[shortcut.needs_refit]
    batches = tuple(fitter.fit_batches(requested_folds)) if len(requested_folds) else ()
    return FoldFits(fitter, batches, shortcut)
