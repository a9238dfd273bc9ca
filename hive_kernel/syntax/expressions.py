"""The grammar of expressions, with Hive's precedence."""

from __future__ import annotations

from enum import IntEnum, auto

from hive_kernel.errors import HiveError, Span, parse_error, unsupported
from hive_kernel.syntax.cursor import Cursor
from hive_kernel.syntax.literals import number_literal
from hive_kernel.syntax.nodes import Call, Cast, Dot, Literal, Name, Node, Query, Star, Subquery, TypedString
from hive_kernel.syntax.time_syntax import parse_time_atom
from hive_kernel.syntax.tokens import Kind, Token
from hive_kernel.syntax.type_names import PLAIN_TYPES, parse_primitive_type
from hive_kernel.syntax.windows import parse_window
from hive_kernel.types.model import BOOLEAN, STRING, VOID

MAX_NESTING, QUERY_LEVELS = 1200, 3


class _Level(IntEnum):
    """From the loosest to the tightest."""

    OR = auto()
    AND = auto()
    NOT = auto()
    EQUAL = auto()
    COMPARE = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    CONCATENATE = auto()
    ADD = auto()
    MULTIPLY = auto()
    BIT_XOR = auto()
    IS = auto()
    SIGN = auto()


_NEGATABLE = ("LIKE", "RLIKE", "REGEXP", "IN", "BETWEEN")
_INFIX = {
    operator: level
    for level, operators in {
        _Level.OR: ["OR"],
        _Level.AND: ["AND", "&&"],
        _Level.EQUAL: ["=", "==", "<=>", "<>", "!="],
        _Level.COMPARE: ["<", "<=", ">", ">=", "NOT", "!", *_NEGATABLE],
        _Level.BIT_OR: ["|"],
        _Level.BIT_AND: ["&"],
        _Level.CONCATENATE: ["||"],
        _Level.ADD: ["+", "-"],
        _Level.MULTIPLY: ["*", "/", "%", "DIV"],
        _Level.BIT_XOR: ["^"],
        _Level.IS: ["IS"],
    }.items()
    for operator in operators
}
_CHAINED = ("or", "and", "&&", "||")  # one call for the whole chain, however long
_SIGNS = {"-": "negative", "+": "positive", "~": "~"}
_CONSTANTS = {"TRUE": (BOOLEAN, True), "FALSE": (BOOLEAN, False), "NULL": (VOID, None)}
_RESERVED_FUNCTIONS = ("IF", "ARRAY", "MAP", "FLOOR", "GROUPING", "CURRENT_DATE", "CURRENT_TIMESTAMP")


def parse_expression(cursor: Cursor) -> Node:
    return _operation(cursor, _Level.OR)


def parse_star_or_expression(cursor: Cursor) -> Node:
    first = cursor.peek()
    if cursor.take("*"):
        return Star(first.span, None)
    if cursor.sees_name() and cursor.sees(". *", ahead=1):
        qualifier = cursor.name()
        cursor.expect(". *")
        return Star(cursor.since(first), qualifier)
    return parse_expression(cursor)


def descend(cursor: Cursor, levels: int = 1) -> None:
    """Count more nesting."""
    cursor.depth += levels
    if cursor.depth > MAX_NESTING:
        message = f"The statement nests more than {MAX_NESTING:,} levels deep. A subquery counts as {QUERY_LEVELS}."
        raise parse_error(message, cursor.peek().span)


def _operation(cursor: Cursor, loosest: int) -> Node:
    first, depth = cursor.peek(), cursor.depth
    descend(cursor)
    left = _prefixed(cursor, loosest)
    while (level := _infix_level(cursor)) and level >= loosest:
        descend(cursor)  # a + b + c nests as (a + b) + c
        left = _infix(cursor, first, left, level)
        if level == _Level.COMPARE == _infix_level(cursor):
            raise parse_error("Comparisons cannot be chained. Join them with AND, or use BETWEEN.", cursor.peek().span)
    cursor.depth = depth
    return left


def _infix_level(cursor: Cursor) -> _Level | None:
    token = cursor.peek()
    if token.kind not in (Kind.WORD, Kind.SYMBOL):
        return None
    if cursor.sees("IS DISTINCT") or cursor.sees("IS NOT DISTINCT"):
        return _Level.EQUAL
    if token.value in ("NOT", "!") and not any(cursor.sees(word, ahead=1) for word in _NEGATABLE):
        return None
    return _INFIX.get(token.value)


def _infix(cursor: Cursor, first: Token, left: Node, level: _Level) -> Node:
    operator = cursor.advance()
    name = operator.value.lower()
    operands = [left]
    if name in ("not", "!"):
        name, operands = "not", [_infix(cursor, first, left, level)]
    elif name == "is":
        return _is(cursor, first, left, operator.span)
    elif name == "like" and (cursor.sees("ANY (") or cursor.sees("ALL (")):
        return _like_several(cursor, first, left, operator.span)
    elif any(cursor.sees(f"{quantifier} ( SELECT") for quantifier in ("ALL", "ANY", "SOME")):
        raise unsupported(f"{operator.value} {cursor.peek().value} (subquery)", cursor.peek().span)
    elif name == "in":
        items = (_atom(cursor),) if cursor.sees("( SELECT") else cursor.parenthesized(lambda: parse_expression(cursor))
        match items:
            case [Subquery(kind="scalar", query=query)]:  # however many parentheses are around it
                return Subquery(cursor.since(first), "in", query, left)
        operands += items
    else:
        operands.append(_operation(cursor, level + 1))
        if name == "between":
            cursor.expect("AND")
            operands.append(_operation(cursor, level + 1))
        while name in _CHAINED and cursor.take(operator.value):
            operands.append(_operation(cursor, level + 1))
    return Call(cursor.since(first), name, tuple(operands), operator.span)


def _is(cursor: Cursor, first: Token, left: Node, word: Span) -> Call:
    is_negated = bool(cursor.take("NOT"))
    test = cursor.expect("NULL", "TRUE", "FALSE", "DISTINCT FROM")
    if test != "DISTINCT FROM":
        if test != "NULL":
            cursor.is_from("3.0", f"IS [NOT] {test}")
        return Call(cursor.since(first), f"is{'not' * is_negated}{test.lower()}", (left,), word)
    cursor.is_from("3.0", "IS [NOT] DISTINCT FROM")
    right = _operation(cursor, _Level.COMPARE)
    same = Call(cursor.since(first), "<=>", (left, right), word)
    return same if is_negated else Call(same.span, "not", (same,), word)


def _like_several(cursor: Cursor, first: Token, left: Node, word: Span) -> Node:
    quantifier = cursor.advance().value
    cursor.is_from("3.0", f"LIKE {quantifier}")
    patterns = cursor.parenthesized(lambda: parse_expression(cursor))
    tests = tuple(Call(cursor.since(first), "like", (left, pattern), word) for pattern in patterns)
    return Call(tests[0].span, "or" if quantifier == "ANY" else "and", tests, word) if tests[1:] else tests[0]


def _prefixed(cursor: Cursor, loosest: int) -> Node:
    first = cursor.peek()
    if loosest <= _Level.NOT and cursor.take("NOT", "!"):
        name, operand = "not", _operation(cursor, _Level.NOT)
    elif first.kind == Kind.SYMBOL and first.value in _SIGNS:
        name, operand = _SIGNS[cursor.advance().value], _operation(cursor, _Level.SIGN)
    else:
        return _suffixed(cursor)
    return Call(cursor.since(first), name, (operand,), first.span)


def _suffixed(cursor: Cursor) -> Node:
    first, value = cursor.peek(), _atom(cursor)
    while (suffix := cursor.peek()).kind == Kind.SYMBOL and cursor.take("[", "."):
        descend(cursor)
        if suffix.value == ".":
            member = Name(cursor.peek().span, cursor.name("a column or field name"))
            value = Dot(cursor.since(first), value, member)
        else:
            index = parse_expression(cursor)
            cursor.expect("]")
            value = Call(cursor.since(first), "index", (value, index), cursor.since(suffix))
    return value


def _atom(cursor: Cursor) -> Node:
    first = cursor.peek()
    if temporal := parse_time_atom(cursor, lambda: parse_expression(cursor)):
        return temporal
    if first.kind == Kind.NUMBER:
        return number_literal(cursor.advance())
    if first.kind == Kind.STRING:
        pieces = []
        while cursor.peek().kind == Kind.STRING:
            pieces.append(cursor.string())
        return Literal(cursor.since(first), STRING, "".join(pieces))
    if first.kind == Kind.WORD and (special := _keyword_atom(cursor)):
        return special
    if cursor.sees("( SELECT"):
        query = _subquery(cursor)
        return Subquery(cursor.since(first), "scalar", query)
    if cursor.sees("("):
        values = cursor.parenthesized(lambda: parse_expression(cursor))
        return values[0] if len(values) == 1 else Call(cursor.since(first), "struct", values, first.span)
    if sees_call(cursor):
        return parse_call(cursor)
    return Name(first.span, cursor.name("an expression"))


def _keyword_atom(cursor: Cursor) -> Node | None:
    first = cursor.peek()
    word, is_called = first.value, cursor.sees("(", ahead=1)
    if word in _CONSTANTS:
        return Literal(cursor.advance().span, *_CONSTANTS[word])
    if word == "CASE":
        return _case(cursor)
    if word in ("DATE", "TIMESTAMP") and cursor.peek(1).kind == Kind.STRING:
        cursor.advance()
        text = cursor.string()
        return TypedString(cursor.since(first), PLAIN_TYPES[word], text)
    if is_called and (word == "CAST" or word in PLAIN_TYPES):
        return _cast(cursor)
    if word in _RESERVED_FUNCTIONS and is_called:
        return parse_call(cursor)
    if word in ("CURRENT_DATE", "CURRENT_TIMESTAMP"):
        return Call(cursor.advance().span, word.lower(), (), first.span)
    if word == "EXISTS":
        cursor.advance()
        query = _subquery(cursor)
        return Subquery(cursor.since(first), "exists", query)
    return None


def _cast(cursor: Cursor) -> Cast:
    """CAST(x AS int), or int(x)."""
    first = cursor.advance()
    cursor.expect("(")
    value = parse_expression(cursor)
    if first.value == "CAST":
        cursor.expect("AS")
    target = PLAIN_TYPES.get(first.value) or parse_primitive_type(cursor)
    cursor.expect(")")
    return Cast(cursor.since(first), value, target)


def _case(cursor: Cursor) -> Call:
    first = cursor.advance()
    operands = [] if cursor.sees("WHEN") else [parse_expression(cursor)]
    name = "case" if operands else "when"
    clause = cursor.expect("WHEN")
    while clause == "WHEN":
        operands.append(parse_expression(cursor))
        cursor.expect("THEN")
        operands.append(parse_expression(cursor))
        clause = cursor.expect("WHEN", "ELSE", "END")
    if clause == "ELSE":
        operands.append(parse_expression(cursor))
        cursor.expect("END")
    return Call(cursor.since(first), name, tuple(operands), first.span)


def sees_call(cursor: Cursor) -> bool:
    """As f(…), or as database.f(…)."""
    is_qualified = (cursor.peek(1).span.text, cursor.peek(3).span.text) == (".", "(") and cursor.sees_name(2)
    return cursor.sees_name() and (is_qualified or cursor.sees("(", ahead=1))


def parse_call(cursor: Cursor) -> Call:
    first = cursor.advance()
    name = f"{first.value.lower()}.{cursor.name()}" if cursor.take(".") else first.value.lower()
    name_span = cursor.since(first)
    cursor.expect("(")
    quantifier = cursor.take("DISTINCT", "ALL")
    if quantifier and cursor.sees("*"):
        raise HiveError(f"Hive takes no * after {quantifier} here. List the columns.", cursor.peek().span)
    arguments = () if cursor.sees(")") else cursor.separated(lambda: parse_star_or_expression(cursor))
    arguments += _null_treatment(cursor, name)
    cursor.expect(")")
    arguments += _null_treatment(cursor, name)
    if cursor.sees("FILTER ( WHERE"):
        raise unsupported("FILTER (WHERE …)", cursor.peek().span)
    cursor.refuse("WITHIN GROUP")
    over = parse_window(cursor, lambda: parse_expression(cursor)) if cursor.take("OVER") else None
    return Call(cursor.since(first), name, arguments, name_span, quantifier == "DISTINCT", over)


def _null_treatment(cursor: Cursor, function: str) -> tuple[Node, ...]:
    """IGNORE NULLS is another way to write the second argument of first_value and last_value."""
    first = cursor.peek()
    if function not in ("first_value", "last_value"):
        cursor.refuse_after(function, "IGNORE NULLS", "RESPECT NULLS")
    elif treatment := cursor.take("IGNORE NULLS", "RESPECT NULLS"):
        cursor.is_from("4.0", treatment)
        return (Literal(cursor.since(first), BOOLEAN, treatment == "IGNORE NULLS"),)
    return ()


def _subquery(cursor: Cursor) -> Query:
    from hive_kernel.syntax.queries import parse_nested_query  # each of the two grammars contains the other

    return parse_nested_query(cursor)
