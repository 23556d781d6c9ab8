"""The built-in lectures, text placeholders and answer visibility."""
