"""The five tabs: their model families, panels, controls and summaries."""
