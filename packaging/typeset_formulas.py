"""Typeset the objectives into regviz/resources/formulas. Run it after changing one.

ziamath takes longer to import than the window takes to draw, so the app ships its output.
"""

from pathlib import Path

import ziamath

SQUARED_ERROR = r"‖y - Xw‖^2"
FORMULAS = {
    "overfitting": rf"L(w) = {SQUARED_ERROR}",
    "ridge": rf"L(w) = {SQUARED_ERROR} + \lambda ‖w‖^2",
    "svd": r"\hat{w} = \sum_i v_i \frac{d_i}{d_i^2 + \lambda} u_i^\top y",
    "lasso": rf"L(w) = \frac{{1}}{{2}} {SQUARED_ERROR} + \lambda ‖w‖_1",
    "elastic-net": rf"\frac{{1}}{{2}} {SQUARED_ERROR} + \lambda_1 ‖w‖_1 + \lambda_2 ‖w‖^2",
    "pcr": r"\hat{w} = \sum_{i \le M} v_i \frac{1}{d_i} u_i^\top y",
    "gradient-descent": r"w \leftarrow w + X^\top (y - Xw) / d_1^2",
    "subset": rf"L(w) = {SQUARED_ERROR}, \quad ‖w‖_0 \le K",
    "cv": r"\text{CV} = \frac{1}{k} \sum_{j=1}^{k} \text{MSE}_j",
}

if __name__ == "__main__":
    ziamath.config.svg2 = False  # Qt reads SVG Tiny, which has no <symbol>
    ziamath.config.precision = 2
    output_directory = Path(__file__).parents[1] / "regviz" / "resources" / "formulas"
    for name, latex in FORMULAS.items():
        svg = ziamath.Latex(latex, size=24, inline=True, color="currentColor").svg()
        (output_directory / f"{name}.svg").write_text(svg + "\n", encoding="utf-8")
