"""Numerical linear algebra on batches of least-squares problems."""
