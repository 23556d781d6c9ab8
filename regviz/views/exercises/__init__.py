"""The student's exercise window, and the lecturer's homework dialog."""
