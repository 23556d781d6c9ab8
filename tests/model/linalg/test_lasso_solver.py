"""The homotopy on XᵀX, and its continuation on a QR of X."""

import numpy as np
import pytest
from sklearn.linear_model import LassoLars

from regviz.model.basis import Basis
from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.lasso import LassoFamily, compute_lambda_max, compute_lasso_path
from regviz.model.linalg import lasso_solver
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.linalg.sweep_tableau import BLOCK_SIZE, SweepTableau
from regviz.model.validation.cross_validation import fit_folds
from regviz.model.validation.folds import generate_fold_keys, split_k_fold
from tests.model.datasets import generate_correlated_table, generate_sine_data
from tests.model.oracles import HighPrecisionProblem, solve_lasso_with_signs
from tests.stress.solvers import assert_optimal


@pytest.fixture
def qr_warm_starts(monkeypatch):
    """The `warm_start` argument of each call of the QR homotopy."""
    warm_starts, run_homotopy = [], lasso_solver.run_homotopy

    def record_call(problems, end_lambda, warm_start, has_full_rank):
        warm_starts.append(warm_start)
        return run_homotopy(problems, end_lambda, warm_start, has_full_rank)

    monkeypatch.setattr(lasso_solver, "run_homotopy", record_call)
    return warm_starts


def generate_table(n, d):
    return generate_correlated_table(np.random.default_rng(n), n, d, is_dense=True)


def test_sweep_pivots_match_schur_complements_across_blocks():
    random = np.random.default_rng(0)
    gram = np.corrcoef(random.normal(size=(6, 20)))
    tableau, is_active = SweepTableau(gram[None]), np.zeros(6, dtype=bool)
    for feature in random.integers(6, size=2 * BLOCK_SIZE + 5):
        direction = -1.0 if is_active[feature] else 1.0
        is_involved = is_active | (np.arange(6) == feature)
        inverse = np.linalg.inv(gram[np.ix_(is_involved, is_involved)])
        inverse_entry = inverse.diagonal()[is_involved[:feature].sum()]
        _, (pivot,) = tableau.sweep(np.array([feature + 1]), np.array([direction]))
        assert pivot == pytest.approx(-inverse_entry if direction < 0 else 1 / inverse_entry)
        is_active[feature] ^= True


@pytest.mark.parametrize("l2", [0.0, 3.0])
@pytest.mark.parametrize(("n", "d"), [(60, 8), (40, 120), (600, 130)])
def test_correlated_path_is_exact_without_qr(qr_warm_starts, n, d, l2):
    design = build_design_matrix(*generate_table(n, d), Basis(d))
    path = compute_lasso_path(design, l2)
    for lam, w in zip(path.knots, path.coefficients, strict=True):
        assert_optimal(design, w, lam, l2)
    assert not np.signbit(path.coefficients[path.coefficients == 0]).any()
    x, y = np.vstack([design.x, np.sqrt(2 * l2) * np.eye(d)]), np.append(design.y, np.zeros(d))
    for lam in path.knots[0] * np.geomspace(0.9, 1e-4, 8):
        w = path.compute_solution(lam)
        assert w == pytest.approx(solve_lasso_with_signs(x, y, lam, np.sign(w)), abs=1e-10)
    assert (path.knots[-1], qr_warm_starts) == (0, [])


@pytest.mark.parametrize("noise_sd", [1.0, 1e-7])
@pytest.mark.parametrize("standardize", [True, False])
def test_tall_fold_errors_match_scikit_learn_without_qr(qr_warm_starts, standardize, noise_sd):
    inputs, _ = generate_table(1500, 12)
    inputs *= np.arange(1, 13)
    y = inputs.sum(axis=1) + noise_sd * np.random.default_rng(0).normal(size=1500)
    basis, folds = (
        Basis(12, standardize=standardize),
        split_k_fold(generate_fold_keys(1500, 4, 0), 4),
    )
    lambdas = compute_lambda_max(build_design_matrix(inputs, y, basis)) * np.array([0.3, 1e-3, 0])
    errors = fit_folds(LassoFamily(), inputs, y, basis, folds).compute_errors(lambdas)
    for fold in folds.test_folds:
        is_train = folds.get_train_mask(fold)
        x = inputs / inputs[is_train].std(axis=0) if standardize else inputs
        for lam, error in zip(lambdas, errors[fold], strict=True):
            model = LassoLars(lam / is_train.sum()).fit(x[is_train], y[is_train])
            expected = np.mean((y - model.predict(x))[~is_train] ** 2)
            assert error == pytest.approx(expected, rel=1e-4 if lam == 0 else 1e-9, abs=0)
    assert qr_warm_starts == []


def test_ill_conditioned_path_resumes_on_qr(qr_warm_starts):
    inputs, y = generate_sine_data(30, 1)
    design = build_design_matrix(inputs, y, Basis(16))
    path, reference = compute_lasso_path(design), HighPrecisionProblem(inputs, y, Basis(16))
    (warm_start,) = qr_warm_starts
    assert 0 < warm_start.lam[0] < 1e-3 * path.knots[0]
    assert (np.diff(path.knots) <= 0).all()
    for lam in warm_start.lam[0] * np.array([1.5, 1.001, 0.999, 0.5, 1e-3]):
        w = path.compute_solution(lam)
        assert design.x @ w == pytest.approx(reference.solve_lasso(lam, 0.0, w), abs=1e-7)


@pytest.mark.parametrize("l2", [1e-16, 1e-13, 1e-10])
def test_elastic_net_with_tiny_l2_has_ridge_coefficients_at_lambda_0(l2):
    inputs, y = generate_table(4, 10)
    basis = Basis(10, standardize=False)
    expected, _ = HighPrecisionProblem(inputs, y, basis).solve_ridge(2 * l2)
    design, family = build_design_matrix(inputs, y, basis), LassoFamily(l2)
    assert family.fit(design, 0.0) == pytest.approx(expected, rel=1e-9)
    assert family.refit_targets(design, y[None], 0.0)[0] == pytest.approx(expected, rel=1e-9)


def test_elastic_net_refuses_lambda_below_roundoff():
    design = build_design_matrix(*generate_table(4, 10), Basis(10))
    with pytest.raises(NumericalPrecisionError):
        LassoFamily(1e-16).fit(design, 1e-18)
