"""Selection by the minimum and by the one-standard-error rule."""

import numpy as np
import pytest

from regviz.model.basis import Basis
from regviz.model.families.least_squares import LeastSquaresFamily
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import split_leave_one_out
from regviz.model.validation.model_selection import summarize_fold_errors


def test_minimum_and_one_standard_error_rule_select_expected_indices():
    errors = np.array([[9.0, 2.9, 1.0, 2.0, np.nan], [9.0, 2.9, 3.0, 3.0, np.nan]])
    scores = summarize_fold_errors(errors, None, "first")
    assert scores.standard_error[:4] == pytest.approx([0, 0, 1, 0.5])
    assert (scores.best_index, scores.one_se_index) == (2, 1)
    assert summarize_fold_errors(errors, None, "last").one_se_index == 3
    assert (
        summarize_fold_errors(errors, np.array([True, True, False, True, True]), "first").best_index
        == 3
    )
    assert summarize_fold_errors(errors, np.arange(5) == 4, "first").best_index is None
    assert summarize_fold_errors(errors[:1, :4], None, "first").standard_error.tolist() == [0.0] * 4


def test_exact_parabola_selects_degree_2_despite_roundoff():
    x = np.linspace(-1, 1, 15)
    fits = fit_folds(
        LeastSquaresFamily(), x[:, None], 0.1 + x**2, Basis(9), split_leave_one_out(15)
    )
    scores = summarize_fold_errors(fits.compute_errors(np.arange(10.0)), None, "first")
    assert (scores.best_index, scores.one_se_index) == (2, 2)
