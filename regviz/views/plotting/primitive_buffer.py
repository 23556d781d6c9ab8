"""The array through which pyqtgraph's items pass lines and sprites to `QPainter`."""

import numpy as np
from shiboken6 import Shiboken

from regviz.model.arrays import Matrix


class PrimitiveBuffer:
    """Has the methods of pyqtgraph's `PrimitiveArray`, but keeps its pointer between paints.

    The stock class takes it from `ndarray.ctypes` in each paint. That runs PySide6's import hook,
    and takes about as long as drawing a curve.
    """

    def __init__(self, primitive_type: type, field_count: int) -> None:
        self._primitive_type, self._field_count = primitive_type, field_count
        self._length = 0
        self._allocate_rows(1)

    def __len__(self) -> int:
        return self._length

    def resize(self, length: int) -> None:
        self._length = length
        if length > len(self._rows):
            self._allocate_rows(length)

    def ndarray(self) -> Matrix:
        return self._rows[: self._length]

    def drawargs(self) -> tuple[object, int]:
        return self._pointer, self._length

    def _allocate_rows(self, row_count: int) -> None:
        rows = np.empty((row_count, self._field_count))
        self._pointer = Shiboken.wrapInstance(rows.ctypes.data, self._primitive_type)
        self._rows = rows
