"""The colors of each theme, by role. Role hues come from the Okabe-Ito and Tol palettes."""

from dataclasses import dataclass
from typing import Literal

from regviz.i18n import Message, create_message

ThemeName = Literal["light", "dark", "contrast"]


@dataclass(frozen=True, eq=False)
class Theme:
    name: ThemeName
    title: Message
    roles: dict[str, str]
    series: tuple[str, ...]  # features, folds and pinned curves
    line_width_factor: float = 1.0


_ROLES = {
    #              light      dark       contrast
    "window":     ("#f2f3f5", "#14171c", "#ffffff"),
    "paper":      ("#ffffff", "#1e2229", "#ffffff"),
    "border":     ("#dde0e5", "#333944", "#000000"),
    "shade":      ("#f4f5f7", "#252a32", "#e6e6e6"),
    "grid":       ("#ebedf0", "#2c313a", "#d0d0d0"),
    "faint":      ("#d5d9df", "#444b57", "#b0b0b0"),
    "axis":       ("#a3aab5", "#687181", "#000000"),
    "muted":      ("#5f6875", "#a2abb9", "#222222"),
    "ink":        ("#1c2330", "#e8ebf0", "#000000"),
    "accent":     ("#0b63a8", "#6db6f2", "#003c8f"),
    "cursor":     ("#3d4757", "#c6cdd8", "#000000"),
    "training":   ("#27303f", "#e8ebf0", "#000000"),
    "validation": ("#b57a00", "#f0b429", "#8a5a00"),
    "truth":      ("#008a65", "#35c79d", "#006347"),
    "ols":        ("#cf4a12", "#ff8a55", "#b32d00"),
    "ridge":      ("#0072b2", "#56b4e9", "#0040c0"),
    "lasso":      ("#9c2f86", "#e58fd2", "#85006e"),
    "pcr":        ("#6b4fbb", "#b39dff", "#4a2aa5"),
    "descent":    ("#8c4a32", "#e8ab92", "#5e2a16"),
    "forward":    ("#24508f", "#8fb8f5", "#10306b"),
    "subset":     ("#4d7c0f", "#a3d95b", "#365a00"),
    "bias":       ("#332288", "#a79cf5", "#221177"),
    "variance":   ("#c2455c", "#f58fa0", "#a81535"),
}  # fmt: skip

# Any two differ by at least 12 in CIELAB, also under each of the three dichromacies.
_SERIES = (
    ("#0068c2", "#f2486b", "#2b6130", "#5b4a7e", "#129bb5", "#a68b1c",
     "#ab5e88", "#6a3703", "#003ca3", "#6b6e00", "#920852", "#628c6c"),
    ("#0296fa", "#e88d9a", "#c0f6c4", "#a48fc6", "#79e5ff", "#e6c290",
     "#b36794", "#feee92", "#9eb4ff", "#708904", "#d7526e", "#2cc45f"),
    ("#004abd", "#7b2631", "#5a7e4d", "#392578", "#00819e", "#8e7400",
     "#ae5874", "#784e0c", "#144465", "#363800", "#56243a", "#026854"),
)  # fmt: skip


def _create_theme(
    column: int, name: ThemeName, title: Message, line_width_factor: float = 1.0
) -> Theme:
    return Theme(
        name,
        title,
        {role: row[column] for role, row in _ROLES.items()},
        _SERIES[column],
        line_width_factor,
    )


THEMES: dict[ThemeName, Theme] = {
    "light": _create_theme(0, "light", create_message("Light")),
    "dark": _create_theme(1, "dark", create_message("Dark")),
    "contrast": _create_theme(2, "contrast", create_message("High contrast"), 1.35),
}
