"""Background jobs and the delivery of their results to the GUI thread."""
