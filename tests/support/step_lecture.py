"""A lecture whose first scene has three steps, followed by a scene with a plain answer."""

from regviz.state.edits import set_degree
from regviz.state.lecture import Claim, Lecture, SceneText, Slide, Step
from regviz.state.presets import create_preset_scene


def create_step_lecture():
    scene = create_preset_scene("apartments")
    steps = (
        Step(set_degree(scene, 2), {"en": "Degree {degree} bends."}),
        Step(
            set_degree(scene, 3),
            {"en": "Degree {degree} is exact."},
            Claim("{training_error} < 1e-9", {"en": "It is no longer exact."}),
            shows_previous_curve=True,
        ),
    )
    text = SceneText("Fit", "Degree {degree}.", "Can it be exact?", "Yes.", "Private")
    slides = (
        Slide(scene, {"en": text}, steps),
        Slide(scene, {"en": SceneText("Plain", "Body", "Why?", "Because.")}),
    )
    return Lecture(scene, slides, 0)
