"""The ids of the tabs. This module imports no NumPy, so that `regviz --help` can list them."""

from typing import Literal, get_args

TabId = Literal["overfitting", "ridge", "svd", "lasso", "cv"]

TAB_IDS: tuple[TabId, ...] = get_args(TabId)
