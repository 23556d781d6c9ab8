"""Interactive pictures of overfitting, ridge, lasso and cross-validation."""

__version__ = "1.0.0"
