"""The rules of OVER: named windows, default frames, and what a frame needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hive_kernel.analyzer.context import Context
from hive_kernel.errors import HiveError, did_you_mean
from hive_kernel.functions.binding import BoundAggregate, BoundWindow
from hive_kernel.functions.registry import Function
from hive_kernel.operators.expressions import Expression
from hive_kernel.syntax import nodes as syntax

_WHOLE_PARTITION = syntax.Frame(False, None, None)
_UP_TO_PEERS = syntax.Frame(True, None, 0)


class NamedWindows:
    """A query's WINDOW clause."""

    def __init__(self, query: syntax.Query) -> None:
        self._defined: dict[str, syntax.Window] = {}
        for name, window in query.windows:
            if name in self._defined:
                raise HiveError(f"WINDOW defines {name} twice.", window.span)
            self._defined[name] = window
        self._unused, self._has_functions = dict(self._defined), False

    def completed(self, window: syntax.Window) -> syntax.Window:
        """With what it inherits."""
        self._has_functions, followed = True, []
        while base := window.base:
            if base.name not in self._defined:
                raise HiveError(f"No WINDOW is called {base.name}.{did_you_mean(base.name, self._defined)}", base.span)
            if base.name in followed:
                raise HiveError(f"The window {base.name} is defined by itself.", base.span)
            followed.append(base.name)
            self._unused.pop(base.name, None)
            parent = self._defined[base.name]
            window = replace(
                parent,
                span=window.span,
                partition_by=window.partition_by or parent.partition_by,
                order_by=window.order_by or parent.order_by,
                frame=window.frame or parent.frame,
            )
        return window

    def check_used(self, context: Context) -> None:
        for name, window in self._unused.items():
            if not self._has_functions:
                raise HiveError(f"WINDOW defines {name}, but the query has no window function.", window.span)
            context.warn(f"No function is OVER {name}, so that window has no effect.")


def is_distinct(context: Context, node: syntax.Call, function: Function) -> bool:
    if node.distinct and function.name not in ("count", "sum", "avg", "min", "max", "collect_set"):
        context.warn(f"With OVER, Hive ignores DISTINCT in {node.name}. Only count, sum and avg heed it.")
        return False
    return node.distinct


def frame_of(
    context: Context,
    node: syntax.Call,
    window: syntax.Window,
    bound: BoundAggregate | BoundWindow,
    order: Sequence[Expression],
) -> syntax.Frame:
    if isinstance(bound, BoundWindow) and not bound.has_frame:
        if window.frame and not window.frame.is_whole:
            raise HiveError(f"{node.name} looks at the whole partition, so it takes no ROWS or RANGE.", window.span)
        return _WHOLE_PARTITION
    frame = window.frame or (_UP_TO_PEERS if window.order_by else _WHOLE_PARTITION)
    if not frame.is_range:
        return frame
    if window.order_by and not all(key.type.is_primitive for key in order):
        raise HiveError(
            "A RANGE frame, which is the default after ORDER BY, needs keys of primitive type.", window.span
        )
    if frame.start or frame.end:
        if len(order) != 1:
            raise HiveError("RANGE with a distance needs exactly one key in ORDER BY.", window.span)
        if order[0].type.is_text:
            context.warn("RANGE cannot measure a distance between strings, so it takes only equal ones. Cast the key.")
        elif not (order[0].type.is_numeric or order[0].type.is_temporal):
            message = f"RANGE with a distance needs a number, date or timestamp in ORDER BY, not {order[0].type}."
            raise HiveError(message, window.span)
    if (frame.start or 0) > 0 or (frame.end or 0) < 0:
        context.warn("In a RANGE frame that lies to one side of the row, Hive leaves out the nearer boundary itself.")
    return frame
