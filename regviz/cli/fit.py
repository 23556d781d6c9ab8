"""`regviz fit`: one fit of a table or a preset, printed as text or JSON."""

import re
import sys
from argparse import ArgumentParser, Namespace

from regviz.cli.table_arguments import add_table_arguments


def add_arguments(parser: ArgumentParser) -> None:
    # This loads NumPy, so `main` calls this function only for `regviz fit`.
    from regviz.model.basis import BASIS_KINDS
    from regviz.state.models import COMMAND_LINE_MODELS, PARAMETERS

    # argparse would take −1e3 for an option, and has no public way to say otherwise.
    parser._negative_number_matcher = re.compile(r"-[.,]?\d")
    add = parser.add_argument
    add("table", nargs="?", metavar="TABLE", help="a CSV, TSV, text, xlsx, xls or ods file")
    add("--preset", metavar="NAME", help="a built-in data set, in place of TABLE")
    add_table_arguments(parser)
    add("--feature-count", metavar="N", help="of several inputs, use the first N (default: all)")
    add("--degree", metavar="N", help="of the polynomial in one input")
    add("--basis", choices=BASIS_KINDS, help="the features of one input (default: powers)")
    add("--center", metavar="C", help="of one input: u = (x - C)/S")
    add("--scale", metavar="S", help="of one input: u = (x - C)/S")
    add("--no-standardize", action="store_true", help="penalise the features as they are")
    add("--model", choices=[model.id for model in COMMAND_LINE_MODELS], default="ols")
    for parameter, model in PARAMETERS.items():
        metavar = "N" if model.hyperparameter.is_integer else "L"
        metavar += "|best|one_se"
        add(f"--{parameter.name}", dest=parameter.name, metavar=metavar, help=parameter.help)
    add("--lambda2", metavar="L", help="the elastic net's L2 part")
    add("--noise-sd", metavar="S", help="with ridge: print posterior sds, given this noise sd")
    add("--predict", nargs="+", action="extend", metavar="X", help="values of a single input")
    add("--cv", metavar="K|loo", help="cross-validate with K folds, or leave one out")
    add("--no-shuffle", action="store_true", help="make folds of consecutive rows")
    add("--json", action="store_true", help="print one JSON object")


def run_fit(arguments: Namespace) -> None:
    """Print the fit, and notes on standard error. Bad input raises UserError."""
    # These load NumPy, which `regviz --help` can do without.
    import json

    from regviz.analysis.unavailable import convert_unavailable_errors
    from regviz.cli.fit_data import load_scene
    from regviz.cli.fit_options import build_fit_request
    from regviz.cli.fit_report import build_report, compute_fit, format_report

    loaded = load_scene(arguments)
    with convert_unavailable_errors():
        request = build_fit_request(loaded.scene, arguments)
        fit = compute_fit(request)
        result = build_report(request, fit, loaded)
        output = json.dumps(result) if arguments.json else format_report(request, fit, result)
    for note in result["notes"]:
        print(f"regviz: note: {note}", file=sys.stderr)
    print(output)
