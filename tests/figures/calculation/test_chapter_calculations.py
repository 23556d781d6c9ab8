"""Every number of the apartments' calculations, as the chapter gives or implies it."""

import pytest

from regviz.figures.calculation.terms import format_calculation, format_term
from regviz.state import edits
from regviz.state.point_edits import move_point
from tests.support.panel_content import create_tab_scene, get_panel_content

DESIGN = ["X = [u; −3; −1; 1; 3]", "y − ȳ = [y − 2.25; −0.75; −0.15; 0.15; 0.75]"]
SQUARES = "XᵀX = (−3)² + (−1)² + 1² + 3² = 20"
PRODUCTS = "Xᵀy = (−3)·(−0.75) + (−1)·(−0.15) + 1·0.15 + 3·0.75 = 4.8"


def get_equations(scene, language="en"):
    """Return the equations of each line, with ordinary single spaces."""
    return [
        [" ".join(format_term(equation, language).split()) for equation in line.equations]
        for line in get_panel_content(scene, "calculation").lines
    ]


def test_least_squares_line():
    assert get_equations(create_tab_scene("apartments", "overfitting")) == [
        DESIGN,
        [SQUARES, PRODUCTS],
        ["w = Xᵀy/XᵀX = 4.8/20 = 0.24"],
        ["w₀ = ȳ = 2.25", "ŷ = 2.25 + 0.24 u"],
        [
            "[x | u | y | ŷ | y − ŷ; 40 | −3 | 1.5 | 1.53 | −0.03; 60 | −1 | 2.1 | 2.01 | 0.09; "
            "80 | 1 | 2.4 | 2.49 | −0.09; 100 | 3 | 3.0 | 2.97 | 0.03]"
        ],
        ["MSE = ((−0.03)² + 0.09² + (−0.09)² + 0.03²)/4 = 0.0045"],
    ]


def test_least_squares_cubic():
    assert get_equations(create_tab_scene("apartments", "overfitting", degree=3)) == [
        ["X = [u | u² − 5 | u³; −3 | 4 | −27; −1 | −4 | −1; 1 | −4 | 1; 3 | 4 | 27]", DESIGN[1]],
        ["XᵀX = [20 | 0 | 164; 0 | 64 | 0; 164 | 0 | 1460]", "Xᵀy = [4.8; 0; 40.8]"],
        ["w = (XᵀX)⁻¹Xᵀy = [0.1375; 0; 0.0125]"],
        ["w₀ = 2.25 − 5·0 = 2.25", "ŷ = 2.25 + 0.1375 u + 0.0125 u³"],
        [
            "[x | u | y | ŷ | y − ŷ; 40 | −3 | 1.5 | 1.5 | 0; 60 | −1 | 2.1 | 2.1 | 0; "
            "80 | 1 | 2.4 | 2.4 | 0; 100 | 3 | 3.0 | 3.0 | 0]"
        ],
        ["MSE = (0² + 0² + 0² + 0²)/4 = 0"],
    ]


def test_raised_price_gives_line_through_3_5_at_120_square_meters():
    scene = move_point(create_tab_scene("apartments", "overfitting"), 2, 80, 2.5)
    assert get_equations(scene)[3][1] == "ŷ = 2.275 + 0.245 u"  # 2.275 + 0.245·5 = 3.5


def test_degree_above_point_count_claims_no_inverse():
    (equation,) = get_equations(create_tab_scene("apartments", "overfitting", degree=4))[2]
    assert equation.startswith("w = X⁺y = ")


@pytest.mark.parametrize(("lam", "slope"), [(0, 0.24), (20, 0.12)])
def test_ridge(lam, slope):
    assert get_equations(create_tab_scene("apartments", "ridge", ridge_lambda=float(lam))) == [
        DESIGN,
        [SQUARES, PRODUCTS],
        [f"w = Xᵀy/(XᵀX + λ) = 4.8/(20 + λ) = 4.8/(20 + {lam}) = {slope}"],
        ["w₀ = ȳ = 2.25", f"ŷ = 2.25 + {slope} u"],
    ]


def test_standardized_ridge_halves_slope_at_lambda_4():
    scene = create_tab_scene("apartments", "ridge", ridge_lambda=4.0, standardize=True)
    design, _, solution, model = get_equations(scene)
    assert design[0] == "X = [u/2.236; −1.342; −0.447; 0.447; 1.342]"  # u/√5
    assert solution[0].endswith("2.147/(4 + 4) = 0.2683")  # 4.8/√5 and 0.12·√5
    assert model[1] == "ŷ = 2.25 + 0.2683 X₁"


def test_svd():
    assert get_equations(create_tab_scene("apartments", "svd", ridge_lambda=20.0)) == [
        DESIGN,
        ["[i | dᵢ | uᵢᵀy | uᵢᵀy/dᵢ; 1 | √20 = 4.472 | 1.073 | 0.24]"],  # 1.073 = 4.8/√20
        ["fᵢ = dᵢ²/(dᵢ² + λ) = 20/(20 + λ) = 20/(20 + 20) = 0.5", "df = 0.5"],
        ["w = ∑fᵢ uᵢᵀy/dᵢ vᵢ = 0.5·0.24·1 = 0.12"],
    ]


@pytest.mark.parametrize(
    ("lam", "relation", "slope", "model"),
    [(2.4, ">", "0.12", "2.25 + 0.12 u"), (4.8, "≤", "0", "2.25"), (7.5, "≤", "0", "2.25")],
)
def test_lasso(lam, relation, slope, model):
    assert get_equations(create_tab_scene("apartments", "lasso", lasso_lambda=lam)) == [
        DESIGN,
        [SQUARES, f"z = {PRODUCTS}"],
        [f"|z| = 4.8 {relation} λ = {lam}"],
        [f"w = (max(4.8 − λ, 0))/20 = (max(4.8 − {lam}, 0))/20 = {slope}"],
        ["w₀ = ȳ = 2.25", f"ŷ = {model}"],
    ]


def test_lasso_shows_enough_digits_to_distinguish_lambda_from_z():
    scene = create_tab_scene("apartments", "lasso", lasso_lambda=4.79999)
    assert get_equations(scene)[2] == ["|z| = 4.8 > λ = 4.79999"]


def test_elastic_net_with_negative_slope():
    scene = create_tab_scene("apartments", "lasso", lasso_lambda=2.4, lambda2=5.0)
    scene = edits.with_data(scene, y=scene.data.y[::-1])
    assert get_equations(scene)[3][0].endswith("= −(max(4.8 − 2.4, 0))/(20 + 2·5) = −0.08")


@pytest.mark.parametrize("degree", [1, 2])
def test_leave_one_out_compares_line_and_quadratic(degree):
    assert get_equations(create_tab_scene("apartments", "cv", degree=degree)) == [
        [
            # At u = −3, −1, 1 and 3 these give the predictions of the next table.
            "[Fold | degree 1 | degree 2; "
            "1 | 2.275 + 0.225 u | 2.2125 + 0.15 u + 0.0375 u²; "
            "2 | 2.2179 + 0.2464 u | 2.1375 + 0.25 u + 0.0125 u²; "
            "3 | 2.2821 + 0.2464 u | 2.3625 + 0.25 u − 0.0125 u²; "
            "4 | 2.225 + 0.225 u | 2.2875 + 0.15 u − 0.0375 u²]"
        ],
        [
            "[Fold | x | y | degree 1 | degree 2; 1 | 40 | 1.5 | 1.600 | 2.100; "
            "2 | 60 | 2.1 | 1.971 | 1.900; 3 | 80 | 2.4 | 2.529 | 2.600; "
            "4 | 100 | 3.0 | 2.900 | 2.400]"
        ],
        [
            "[ | E₁ | E₂ | E₃ | E₄; degree 1 | 0.01 | 0.0165 | 0.0165 | 0.01; "  # (9/70)²
            "degree 2 | 0.36 | 0.04 | 0.04 | 0.36]"
        ],
        ["degree 1: 0.05306/4 = 0.0133", "degree 2: 0.8/4 = 0.2"],  # 13/980
        ["degree 1: 0.00377/√4 = 0.0019", "degree 2: 0.185/√4 = 0.092"],
    ]


def test_undetermined_cubic_has_no_cv_error():
    means = get_equations(create_tab_scene("apartments", "cv", degree=3))[3]
    assert means == ["degree 1: 0.05306/4 = 0.0133", "degree 3: undetermined"]


def test_pinned_model_is_the_second_candidate():
    scene = edits.set_degree(edits.pin_curve(create_tab_scene("apartments", "cv", degree=0)), 2)
    assert get_equations(scene)[3] == ["degree 0: 2.08/4 = 0.52", "degree 2: 0.8/4 = 0.2"]


def test_plain_text_holds_revealed_lines_only_with_decimal_commas():
    scene = edits.with_view(create_tab_scene("apartments", "ridge"), revealed_line_count=2)
    text = format_calculation(get_panel_content(scene, "calculation"), "vi")
    assert len(text.splitlines()) == 2 and text.endswith("3·0,75 = 4,8")
