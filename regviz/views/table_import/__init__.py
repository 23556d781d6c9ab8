"""Table import, with its preview dialog, and export of results."""
