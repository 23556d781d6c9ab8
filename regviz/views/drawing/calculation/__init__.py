"""Lays out and paints the terms of a calculation."""
