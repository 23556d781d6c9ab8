import re
from importlib.metadata import requires
from importlib.resources import files

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QPlainTextEdit

from regviz import __version__
from tests.support.window_driver import LEFT


@pytest.fixture
def dialog(driver):
    driver.window.action_registry.actions["about"].trigger()
    driver.wait_until_idle()
    return driver.window.findChild(QDialog, "about")


def get_license_text(dialog, name):
    name_list = dialog.findChild(QListWidget)
    (item,) = name_list.findItems(name, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(name_list.viewport(), LEFT, pos=name_list.visualItemRect(item).center())
    return dialog.findChild(QPlainTextEdit).toPlainText()


def test_dialog_shows_version_and_licenses(dialog):
    assert any(f"regviz {__version__}" in label.text() for label in dialog.findChildren(QLabel))
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in get_license_text(dialog, "Qt")
    assert "GNU GENERAL PUBLIC LICENSE" in get_license_text(dialog, "Qt")
    for font in ("Inter", "STIX Two Math"):
        assert "Open Font License" in get_license_text(dialog, font)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible()


def test_every_data_set_and_dependency_is_credited(dialog):
    for file in (files("regviz.resources") / "data").iterdir():
        assert (
            file.name.removesuffix(".csv").title()
            in get_license_text(dialog, "Data sets").splitlines()
        )
    dependencies = {
        re.match(r"[\w-]+", requirement)[0]
        for requirement in requires("regviz")
        if "extra" not in requirement
    }
    assert "numpy" in dependencies
    assert dependencies <= set(get_license_text(dialog, "Libraries").split())
