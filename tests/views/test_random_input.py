from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.support.window_state_machine import WindowStateMachine


def test_invariants_hold_under_random_input(qtbot):
    quick_settings = settings(max_examples=6, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(WindowStateMachine, settings=quick_settings)
    assert WindowStateMachine.step_count > 100
