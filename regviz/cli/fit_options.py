"""The model, predictions and cross-validation that the options of `regviz fit` request."""

from argparse import Namespace
from dataclasses import dataclass, replace

from regviz.analysis.cross_validation import MAX_FOLDS, SplitSettings, get_tuning
from regviz.analysis.fits import get_design_matrix
from regviz.analysis.unavailable import BINARY_TARGET_MESSAGE
from regviz.i18n import Message, UserError, create_message, join_messages, parse_typed_number
from regviz.io.tables.grid import format_cell
from regviz.model.penalty import Penalty
from regviz.state import edits
from regviz.state.models import COMMAND_LINE_MODELS, MODELS, MODELS_BY_ID, PARAMETERS, ModelSpec
from regviz.state.scene import Scene

# Folds × rows × features. Below this, more folds than the window allows take only seconds.
_MAX_FOLD_WORK = 500_000_000
_SELECTION_RULES = ("best", "one_se")


@dataclass(frozen=True)
class FitRequest:
    scene: Scene
    model: str
    penalty: Penalty
    prediction_inputs: list[float]
    fold_count: int | None
    notes: list[Message]
    noise_sd: float | None
    is_tuned: bool = False  # whether cross-validation chose the hyperparameter


def build_fit_request(scene: Scene, arguments: Namespace) -> FitRequest:
    notes = [BINARY_TARGET_MESSAGE] if scene.data.has_binary_target else []
    scene = _apply_basis_options(scene, arguments)
    penalty = _parse_penalty(scene, arguments, notes)
    prediction_inputs = [
        edits.validate_magnitude(_parse_number("--predict", x)) for x in arguments.predict or ()
    ]
    if texts_with_commas := [text for text in arguments.predict or () if "," in text]:
        notes.append(
            create_message(
                "“{text}” was read as one number: spaces separate values.",
                text=format_cell(texts_with_commas[0]),
            )
        )
    fold_count = _parse_fold_count(scene, arguments, penalty)
    if fold_count:
        scene = edits.assign_folds(
            edits.with_cv(scene, k=fold_count, shuffle=not arguments.no_shuffle)
        )
    noise_sd = _parse_noise_sd(arguments)
    request = FitRequest(
        scene, arguments.model, penalty, prediction_inputs, fold_count, notes, noise_sd
    )
    parameter = MODELS_BY_ID[arguments.model].parameter
    if parameter and (rule := getattr(arguments, parameter.name)) in _SELECTION_RULES:
        return _tune_hyperparameter(request, f"--{parameter.name}", rule)
    return request


def _tune_hyperparameter(request: FitRequest, option: str, rule: str) -> FitRequest:
    """Return `request` with the value that `rule` selects among the CV tab's candidates."""
    scene, penalty = request.scene, request.penalty
    if request.fold_count is None:
        raise UserError(
            create_message("{option} {rule} needs --cv, such as --cv 10.", option=option, rule=rule)
        )
    settings = SplitSettings("k-fold", request.fold_count)
    tuning = get_tuning(scene.data, scene.basis, settings, penalty.family)
    value = float(tuning.candidates[tuning.one_se if rule == "one_se" else tuning.best])
    note = create_message(
        "Cross-validation chose {option} {value:6}, so its error at that value is optimistic.",
        option=option,
        value=value,
    )
    return replace(
        request, penalty=replace(penalty, lam=value), notes=[*request.notes, note], is_tuned=True
    )


def _apply_basis_options(scene: Scene, arguments: Namespace) -> Scene:
    input_count = len(scene.data.names)
    for option in ("basis", "center", "scale", "predict"):
        if getattr(arguments, option) is not None and not scene.data.is_polynomial:
            raise UserError(
                create_message(
                    "{option} needs a single input, not {count}. Pick one with --features.",
                    option=f"--{option}",
                    count=input_count,
                )
            )
    if arguments.degree is not None and not scene.data.is_polynomial:
        raise UserError(
            create_message(
                "--degree needs a single input, not {count}. Pick one with --features, "
                "or use the first N inputs with --feature-count N.",
                count=input_count,
            )
        )
    if arguments.feature_count is not None:
        if scene.data.is_polynomial:
            raise UserError(
                create_message(
                    "--feature-count needs several inputs. With a single input, use --degree."
                )
            )
        feature_count = _parse_integer("--feature-count", arguments.feature_count, 0, input_count)
        scene = replace(scene, degree=feature_count)
    if arguments.degree is not None:
        scene = replace(
            scene, degree=_parse_integer("--degree", arguments.degree, 0, scene.max_degree)
        )
    if arguments.basis is not None:
        scene = edits.with_data(scene, basis_kind=arguments.basis)
    if arguments.center is not None:
        scene = edits.set_center(scene, _parse_number("--center", arguments.center))
    if arguments.scale is not None:
        scene = edits.set_scale(scene, _parse_number("--scale", arguments.scale))
    return replace(scene, standardize=scene.standardize and not arguments.no_standardize)


def _parse_penalty(scene: Scene, arguments: Namespace, notes: list[Message]) -> Penalty:
    """Return the model's penalty. A nonzero option of another model raises UserError."""
    model = MODELS_BY_ID[arguments.model]

    def parse_option(name: str, supported_models: list[ModelSpec], default: float) -> float:
        option, text = f"--{name}", getattr(arguments, name)
        is_rule = text in _SELECTION_RULES and name != "lambda2"
        value = None if text is None or is_rule else _parse_number(option, text)
        if model not in supported_models:
            if is_rule or (value and edits.validate_lambda(value)):
                model_ids = "|".join(supported.id for supported in supported_models)
                raise UserError(
                    create_message(
                        "{option} needs --model {models}.", option=option, models=model_ids
                    )
                )
            return 0.0
        if is_rule:
            return default  # `_tune_hyperparameter` replaces it
        if value is None:
            notes.append(
                create_message(
                    "{option} was not given, so it is {value}.", option=option, value=default
                )
            )
            return default
        if model.parameter and model.hyperparameter.is_integer:
            max_value = int(model.parameter.get_max_value(scene.degree))
            return float(_parse_integer(option, text, 0, max_value))
        return edits.validate_lambda(value)

    values = {
        parameter: parse_option(
            parameter.name,
            [other for other in COMMAND_LINE_MODELS if other.parameter is parameter],
            scene.get_hyperparameter_value(model),
        )
        for parameter in PARAMETERS
    }
    l2 = parse_option("lambda2", [other for other in MODELS if other.has_l2], 1.0)
    return Penalty(model.family_id, values[model.parameter] if model.parameter else 0.0, l2)


def _parse_noise_sd(arguments: Namespace) -> float | None:
    if (text := arguments.noise_sd) is None:
        return None
    if arguments.model != "ridge":
        raise UserError(
            create_message("{option} needs --model {models}.", option="--noise-sd", models="ridge")
        )
    if (noise_sd := _parse_number("--noise-sd", text)) <= 0:
        raise UserError(
            create_message("--noise-sd must be above 0, not {text}.", text=format_cell(text))
        )
    return edits.validate_magnitude(noise_sd)


def _parse_fold_count(scene: Scene, arguments: Namespace, penalty: Penalty) -> int | None:
    if arguments.cv is None:
        if arguments.no_shuffle:
            raise UserError(create_message("--no-shuffle needs --cv."))
        return None
    row_count = scene.data.training_count
    if row_count < 2:
        raise UserError(create_message("Cross-validation needs at least two rows."))
    fold_count = (
        row_count
        if arguments.cv.lower() == "loo"
        else _parse_integer("--cv", arguments.cv, 2, row_count)
    )
    max_fold_count = max(MAX_FOLDS, _MAX_FOLD_WORK // (row_count * max(scene.degree, 1)))
    if fold_count > max_fold_count and not (
        fold_count == row_count and _has_shortcut(scene, penalty)
    ):
        raise UserError(
            create_message(
                "For a table of this size, the limit is {limit} folds. Try --cv 10.",
                limit=max_fold_count,
            )
        )
    return fold_count


def _has_shortcut(scene: Scene, penalty: Penalty) -> bool:
    design = get_design_matrix(scene.data, scene.basis)
    return penalty.family.create_leave_one_out_shortcut(design) is not None


def _parse_number(option: str, text: str) -> float:
    try:
        return parse_typed_number(format_cell(text), "en")
    except UserError as error:
        raise UserError(join_messages(": ", [option, error.message])) from error


def _parse_integer(option: str, text: str, low: int, high: int) -> int:
    value = _parse_number(option, text)
    if not (value.is_integer() and low <= value <= high):
        raise UserError(
            create_message(
                "For this data, {option} must be a whole number from {low} to {high}, not {text}.",
                option=option,
                low=low,
                high=high,
                text=format_cell(text),
            )
        )
    return int(value)
