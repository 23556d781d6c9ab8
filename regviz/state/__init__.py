"""The immutable Dataset, Scene and Lecture, their edits, and the presets."""
