"""What Hive's text does not show about a line, and its JSON does: whether it holds a map, a list or an object."""

from __future__ import annotations

from hive_kernel.explain.tree import Line

OPERATOR_TREES = ("Map Operator Tree", "Reduce Operator Tree", "Processor Tree")
OBJECT_LISTS = ("Map Operator Tree", "Function definitions", "window functions", "Partition Description")
# Maps with a line for each input of a join.
NUMBERED = (
    "keys",
    "filter predicates",
    "filter mappings",
    "outer filter mappings",
    "condition expressions",
    "input vertices",
    "keyExpressions",
    "valueContexts",
    "tagToInput",
)
# Maps whose values are objects, printed beneath their keys.
NESTING = (
    "Vertices",
    "Alias -> Map Local Tables",
    "Alias -> Map Local Operator Tree",
    "Alias -> Map Operator Tree",
    "Path -> Partition",
    "Split Sample",
)
_OTHER_MAPS = ("Edges", "partition", "partition values", "Partition Spec", "partSpec", "columnExprMap", "Spec")


def is_map(line: Line) -> bool:
    """Each line beneath it is a key, a space and a value."""
    name = line.name
    known = name in NUMBERED + NESTING + _OTHER_MAPS
    return line.text.endswith(":") and (known or " -> " in name or name.endswith(("roperties", " Mapping")))


def set_indents(line: Line, is_entry: bool = False) -> None:
    """An object without a title takes a level all the same, and so does a list."""
    first = line.children[0].text if line.children else ""
    is_header = is_entry or line.text.endswith(":") or line.name == "Stage"
    if line.name == "condition map":
        line.indent = 5
    elif is_header and first and not is_map(line):
        line.indent = 4 if line.name in OBJECT_LISTS or ":" in first else 2
    for child in line.children:
        set_indents(child, is_map(line))
