"""The calculation by hand: its terms, and the builders of each model's lines."""
