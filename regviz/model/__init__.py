"""The regression models and their validation, in NumPy alone.

Notation: X is the centered (and optionally standardized) design matrix with n rows and d
features, y is the centered target, and w holds the coefficients. In array shapes, k counts the
problems of a batch (one per fold) and m counts hyperparameter values.
"""
