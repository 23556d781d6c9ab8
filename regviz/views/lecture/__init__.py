"""Editing, navigating, saving and recovering a lecture."""
