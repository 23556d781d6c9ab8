"""A shorthand for the least-squares path of raw inputs."""

from regviz.model.design_matrix import build_design_matrix
from regviz.model.families.least_squares import LeastSquaresFamily


def fit_all_degrees(inputs, y, basis):
    return LeastSquaresFamily().compute_path(build_design_matrix(inputs, y, basis))
