"""To show a new type of content, write a `PanelBody` subclass and register it here."""

from typing import Any

from regviz.analysis.unavailable import Notice
from regviz.figures.calculation.terms import Calculation
from regviz.figures.content import Figure, Table
from regviz.views.plotting.bodies.base import PanelBody
from regviz.views.plotting.bodies.calculation import CalculationBody
from regviz.views.plotting.bodies.figure import FigureBody
from regviz.views.plotting.bodies.notice import NoticeBody
from regviz.views.plotting.bodies.table import TableBody

BODY_TYPES: dict[type, type[PanelBody[Any]]] = {
    type(None): PanelBody,  # the content is still being computed
    Figure: FigureBody,
    Table: TableBody,
    Calculation: CalculationBody,
    Notice: NoticeBody,
}
