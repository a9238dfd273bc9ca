"""XPath 1.0 over XML text, as Java reads it: without namespaces, and fetching nothing from outside."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any
from xml.parsers import expat

import polars as pl

from hive_kernel.errors import execution_error
from hive_kernel.functions.parameters import ANY_AS_STRING
from hive_kernel.functions.registry import scalar
from hive_kernel.types.blanks import BLANKS
from hive_kernel.types.casts import cast
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import BIGINT, BOOLEAN, DOUBLE, FLOAT, INT, SMALLINT, STRING, ArrayType, HiveType
from hive_kernel.types.rowwise import per_distinct
from hive_kernel.types.staging import where_reached

_NUMBER = re.compile(rf"{BLANKS}(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)){BLANKS}")
_NAME_CALL = re.compile(r"(?<![\w-])name\(([^()]*)\)")
_STRINGS = ArrayType(STRING)


@scalar(
    "xpath",
    takes=[ANY_AS_STRING],
    returns=_STRINGS,
    example=("xpath('<a><b>1</b><b>2</b></a>', 'a/b/text()')", '["1","2"]'),
    spell=lambda _, arguments: "array ('{}','{}')".format(*arguments),
)
def xpath(xml: pl.Expr, path: pl.Expr) -> pl.Expr:
    """The values of the text nodes and attributes that the path selects. An element has none: add /text()."""

    def values(document: str, query: str) -> list[str]:
        nodes = _evaluate(document, query)[0]
        if not isinstance(nodes, list | None):
            raise execution_error(f"The path {query} selects no nodes. Use xpath_string or xpath_double for a value.")
        # Of the nodes that are not text, only comments and instructions have a value, and they have no name.
        valued = (node for node in nodes or [] if isinstance(node, str) or callable(node.tag))
        return [node if isinstance(node, str) else node.text or "" for node in valued]

    return per_distinct(values, polars_type(_STRINGS), where_reached(xml), path)


@scalar("xpath_string", takes=[STRING], returns=STRING, example=("xpath_string('<a><b>x</b></a>', 'a/b')", "x"))
def xpath_string(xml: pl.Expr, path: pl.Expr) -> pl.Expr:
    """The text of the first node that the path selects. Empty if there is none."""
    return _converted(xml, path, STRING, lambda found, text: _digits(found) if isinstance(found, float) else text)


@scalar("xpath_boolean", takes=[STRING], returns=BOOLEAN, example=("xpath_boolean('<a><b/></a>', 'a/b')", "true"))
def xpath_boolean(xml: pl.Expr, path: pl.Expr) -> pl.Expr:
    """Whether the path selects a node, or is a condition that holds."""
    return _converted(xml, path, BOOLEAN, lambda found, _: found, "boolean({})")


def _numeric(names: list[str], result: HiveType, printed: str) -> None:
    def build(xml: pl.Expr, path: pl.Expr) -> pl.Expr:
        return cast(_converted(xml, path, DOUBLE, _number), DOUBLE, result)

    missing = "0" if result.is_integer else "NaN"
    build.__doc__ = f"The value of the path as {result}. {missing} if nothing is selected, or it is no number."
    example = f"{names[0]}('<a><b>1</b><b>2</b></a>', 'sum(a/b)')", printed
    scalar(*names, takes=[STRING], returns=result, example=example)(build)


_numeric(["xpath_short"], SMALLINT, "3")
_numeric(["xpath_int"], INT, "3")
_numeric(["xpath_long"], BIGINT, "3")
_numeric(["xpath_float"], FLOAT, "3.0")
_numeric(["xpath_double", "xpath_number"], DOUBLE, "3.0")


def _number(found: Any, text: str) -> float:
    """libxml2 would take an exponent, and round differently."""
    if isinstance(found, bool | float):
        return float(found)
    return float(match[1]) if (match := _NUMBER.fullmatch(text)) else math.nan


def _digits(number: float) -> str:
    """XPath never writes an exponent."""
    return f"{Decimal(repr(number + 0.0)).normalize():f}"


def _converted(
    xml: pl.Expr, path: pl.Expr, result: HiveType, convert: Callable[[Any, str], object], form: str = "{}"
) -> pl.Expr:
    def value(document: str, query: str) -> object:
        found, text = _evaluate(document, query, form)
        return None if found is None else convert(found, text)

    return per_distinct(value, polars_type(result), where_reached(xml), path)


def _evaluate(xml: str, path: str, form: str = "{}") -> tuple[Any, str]:
    """The result and its text. None for an empty document, or a path that is not XPath."""
    query = _compiled(path, form) if xml else None
    return query(_parsed(xml)) if query else (None, "")


@lru_cache(maxsize=256)
def _compiled(path: str, form: str) -> Callable[[Any], tuple[Any, str]] | None:
    from lxml import etree

    kept = threading.local()

    def keep(_: Any, found: Any, text: str) -> bool:
        kept.result = found, text
        return False

    # lxml starts from the root element and Java from the document, so the path runs in a predicate on the document.
    named = _NAME_CALL.sub(_name_with_prefix, path)
    wrapped = f"/self::node()[keep({form.format(named)}, string({named}))]"
    try:
        etree.XPath(path)
        compiled = etree.XPath(wrapped, extensions={(None, "keep"): keep}, regexp=False, smart_strings=False)
    except (etree.XPathError, ValueError):
        return None

    def run(root: Any) -> tuple[Any, str]:
        try:
            compiled(root)
        except etree.XPathError:  # libxml2 finds an unknown function or prefix only now
            return None, ""
        found, text = kept.result
        return found, text

    return run


def _name_with_prefix(call: re.Match[str]) -> str:
    node = call[1].strip() or "."
    return f"concat(substring-after(({node})[1]/namespace::prefix, '/'), local-name({node}))"


def _parsed(xml: str) -> Any:
    """lxml's own parser insists on namespaces. To Java's, a prefix is mere spelling, and a path leaves it out.

    Each element keeps its prefix in a namespace node, from which name() puts it back.
    """
    from lxml import etree

    def start(name: str, attributes: dict[str, str]) -> None:
        plain = {_local(key): value for key, value in sorted(attributes.items()) if key.split(":")[0] != "xmlns"}
        elements.append(builder.start(_local(name), plain, {"prefix": f"p/{name.removesuffix(_local(name))}"}))

    elements: list[Any] = []
    builder: Any = etree.TreeBuilder()
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: builder.end(_local(name))
    parser.CharacterDataHandler = builder.data
    parser.CommentHandler = builder.comment
    parser.ProcessingInstructionHandler = builder.pi
    try:
        parser.Parse(xml, True)
    except (expat.ExpatError, ValueError) as error:
        raise execution_error(f"The text is not well-formed XML ({error}): {xml[:60]}") from None
    return elements[0]


def _local(name: str) -> str:
    return name.rpartition(":")[2]
