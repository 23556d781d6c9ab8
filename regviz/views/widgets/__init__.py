"""The widgets that the main window and the presentation window share."""
