"""Functions from a scene to a figure specification: one module for each plot."""
