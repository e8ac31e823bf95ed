"""A chart that changes with the step."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import streamlit as st

from bayesboard.board.charts import Spec


def show_chart(spec: Spec, columns: Mapping[str, Any], description: str, key: str) -> None:
    """The spec is built on `charts.LIVE`. The columns must have the same names and types at every step."""
    datasets = {"live": pa.table(dict(columns))}
    st.vega_lite_chart(spec=spec | {"datasets": datasets}, width="stretch", key=key, alt=description)
