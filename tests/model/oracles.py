"""Reference solutions, computed by algorithms independent of regviz.model."""

import mpmath
import numpy as np


def solve_lasso_with_signs(x, y, lam, signs):
    """Solve the KKT equations for `signs`, and assert that the result is the lasso solution."""
    is_active = signs != 0
    q, r = np.linalg.qr(x[:, is_active])
    w = np.zeros(len(signs))
    w[is_active] = np.linalg.solve(r, q.T @ y - lam * np.linalg.solve(r.T, signs[is_active]))
    assert (np.sign(w) == signs).all()
    assert (np.abs(x.T @ (y - x @ w))[~is_active] <= lam).all()
    return w


def compute_held_out_ridge_residual(x, y, lam, row):
    """Refit unstandardized ridge without `row`, as least squares on [X; √λ·I]."""
    is_train, d = np.arange(len(y)) != row, x.shape[1]
    x, y = x - x[is_train].mean(axis=0), y - y[is_train].mean()
    stacked = np.vstack([x[is_train], np.sqrt(lam) * np.eye(d)])
    return y[row] - x[row] @ np.linalg.lstsq(stacked, np.append(y[is_train], np.zeros(d)))[0]


def predict_exact_polynomial(inputs, y, degree, test_inputs):
    """Evaluate the least-squares polynomial at `test_inputs`, in 80-digit arithmetic."""
    mp = mpmath.mp.clone()
    mp.dps = 80
    to_mpf, powers = np.frompyfunc(mp.mpf, 1, 1), np.arange(degree + 1).astype(object)
    x = to_mpf(inputs) ** powers
    w = mp.lu_solve(mp.matrix((x.T @ x).tolist()), list(to_mpf(y) @ x))
    return (to_mpf(test_inputs) ** powers @ np.array(list(w), dtype=object)).astype(float)


class HighPrecisionProblem:
    """A design matrix in 500-digit arithmetic, with the inputs taken as exact."""

    def __init__(self, inputs, y, basis):
        self.mp = mp = mpmath.mp.clone()
        mp.dps = 500
        to_mpf = np.frompyfunc(mp.mpf, 1, 1)
        x, y = to_mpf(inputs), to_mpf(y)
        if inputs.shape[1] == 1:
            u = (x - basis.center) / basis.scale
            x = u ** np.arange(1, basis.degree + 1).astype(object)
            if u.min() < 0 < u.max() and np.ptp(abs(u)) < 1e-11 * u.max():
                x[:, 1::2] = mp.one  # The points are at ±u up to roundoff.
        x = x[:, : basis.degree] - x[0, : basis.degree]
        x = x - x.sum(axis=0) / len(y)
        if basis.standardize:
            x = x / [mp.sqrt(squared_norm / len(y)) or 1 for squared_norm in (x * x).sum(axis=0)]
        self.x, self.y = x, y - y.sum() / len(y)

    def solve_ridge(self, lam):
        """Return w and Xw. For lam = 0, λ = 1e-200 approximates the minimum-norm solution."""
        w = self._solve_normal_equations(
            self.x, self.mp.mpf(lam) or self.mp.mpf(10) ** -200, self.y @ self.x
        )
        return w.astype(float), (self.x @ w).astype(float)

    def solve_lasso(self, lam, l2, initial_w):
        """Return Xw. From the signs of `initial_w`, fix KKT violations one at a time."""
        signs, lam = np.sign(initial_w).astype(int).astype(object), self.mp.mpf(lam)
        ridge_lambda = 2 * self.mp.mpf(l2) or self.mp.mpf(10) ** -200
        while True:
            is_active = signs != 0
            x, w = self.x[:, is_active], np.zeros(len(signs), dtype=object)
            if is_active.any():
                w[is_active] = self._solve_normal_equations(
                    x, ridge_lambda, self.y @ x - signs[is_active] * lam
                )
            correlations = (self.y - self.x @ w) @ self.x
            is_violated = np.where(is_active, w * signs < 0, abs(correlations) > lam)
            if not is_violated.any():
                return (self.x @ w).astype(float)
            j = is_violated.argmax()
            signs[j] = 0 if is_active[j] else int(self.mp.sign(correlations[j]))

    def _solve_normal_equations(self, x, lam, right_hand_side):
        matrix = self.mp.matrix((x.T @ x).tolist()) + lam * self.mp.eye(len(right_hand_side))
        return np.array(list(self.mp.lu_solve(matrix, list(right_hand_side))), dtype=object)
