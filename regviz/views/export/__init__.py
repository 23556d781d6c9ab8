"""Page layout and the PNG, SVG and PDF writers."""
