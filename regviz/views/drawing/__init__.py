"""Fonts, pens, and the layout of text and formulas, for widgets and exports. No pyqtgraph."""
