"""Cross-validation and model selection, for any model family."""
