"""The scenes, steps and claims of the built-in lectures. Their text is in resources/lesson."""
