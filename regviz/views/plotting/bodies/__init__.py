"""The part of a panel inside its frame: one class for each type of content."""
