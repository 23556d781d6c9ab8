"""The presentation window and the presenter console."""
