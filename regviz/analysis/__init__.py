"""Numerical results derived from a scene, behind one bounded cache."""
