"""Fonts, formulas, icons, translations, data sets and the lesson."""
