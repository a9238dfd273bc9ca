"""The trees of expressions, windows and orderings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from hive_kernel.commands.explaining.syntax_tree import written
from hive_kernel.commands.explaining.syntax_tree.types import type_tree
from hive_kernel.commands.explaining.syntax_tree.written import Tree, after, before, is_word, within
from hive_kernel.immutable import immutable
from hive_kernel.syntax import nodes
from hive_kernel.syntax.nodes import Call, Node, Ordering
from hive_kernel.syntax.tokens import Kind
from hive_kernel.types.model import STRING, VOID

_INTERVAL_TOKENS = {  # the tree has the number of each unit's token in Hive 4.0's grammar
    "year": 1050,
    "month": 1048,
    "day": 1043,
    "hour": 1046,
    "minute": 1047,
    "second": 1049,
    "year to month": 1052,
    "day to second": 1045,
}


@immutable
class Expressions:
    query: Callable[[nodes.Query], Tree]

    def each(self, values: Iterable[Node]) -> list[Tree]:
        return [self.tree(value) for value in values]

    def tree(self, value: Node) -> Tree:
        match value:
            case Call():
                return self._call(value)
            case nodes.Name():
                return ("TOK_TABLE_OR_COL", written.name(value.span))
            case nodes.Dot():
                return (".", self.tree(value.base), written.name(value.member.span))
            case nodes.Star():
                return ("TOK_ALLCOLREF", ("TOK_TABNAME", written.name(value.span)) if value.qualifier else None)
            case nodes.TypedString():
                return written.strings(value.span)[0]
            case nodes.Cast():
                first, rest = within(value.span)[0], replace(value.span, start=value.value.span.end)
                word = written.find(rest, "AS")
                target = type_tree(replace(rest, start=word.span.end)) if word else first.span.text
                return ("TOK_FUNCTION", target, self.tree(value.value))
            case nodes.Subquery():
                word_of = {"in": "KW_IN", "exists": written.name(value.span), "scalar": None}
                operand = self.tree(value.operand) if value.operand else None
                return ("TOK_SUBQUERY_EXPR", ("TOK_SUBQUERY_OP", word_of[value.kind]), self.query(value.query), operand)
            case nodes.Literal() if value.type == STRING:
                pieces = [each if each[0] != "_" else ("TOK_CHARSETLITERAL", *each.split()) for each in _texts(value)]
                return ("TOK_STRINGLITERALSEQUENCE", *pieces) if pieces[1:] else pieces[0]
        return "TOK_NULL" if isinstance(value, nodes.Literal) and value.type == VOID else value.span.text

    def sorting(self, distribute_by: Sequence[Node], order: Sequence[Ordering]) -> list[Tree]:
        if not order:
            return [("TOK_DISTRIBUTEBY", *self.each(distribute_by))] if distribute_by else []
        clause = before(order[0].span, 2).value
        if clause == "CLUSTER":
            return [("TOK_CLUSTERBY", *self.each(distribute_by))]
        return [*self.sorting(distribute_by, ()), (f"TOK_{clause}BY", *map(self._ordering, order))]

    def window(self, window: nodes.Window, null_treatment: Tree = None) -> Tree:
        base = written.name(window.base.span) if window.base else None
        keys = self.sorting(window.partition_by, window.order_by)
        frame = _frame(window) if window.frame else None
        return ("TOK_WINDOWSPEC", base, ("TOK_PARTITIONINGSPEC", *keys) if keys else None, frame, null_treatment)

    def _ordering(self, key: Ordering) -> Tree:
        """Unless told otherwise, Hive 4 sorts NULL as the largest value."""
        is_given = written.find(replace(key.span, start=key.value.span.end), "NULLS")
        nulls = "FIRST" if (key.nulls_first if is_given else key.descending) else "LAST"
        return (
            f"TOK_TABSORTCOLNAME{'DESC' if key.descending else 'ASC'}",
            (f"TOK_NULLS_{nulls}", self.tree(key.value)),
        )

    def _call(self, call: Call) -> Tree:
        word, arguments = within(call.name_span)[0], call.arguments
        if call.name == "interval" and isinstance(unit := arguments[-1], nodes.Literal):
            return ("TOK_FUNCTION", "internal_interval", str(_INTERVAL_TOKENS[unit.value]), self.tree(arguments[0]))
        if is_word(word, "LIKE") and is_word(quantifier := after(word.span), "ANY", "ALL"):
            tests = [each for each in ([call] if call.name == "like" else arguments) if isinstance(each, Call)]
            operands = [tests[0].arguments[0], *(test.arguments[1] for test in tests)]
            return ("TOK_FUNCTION", f"like{quantifier.value.lower()}", *self.each(operands))
        if is_word(word, "AND", "OR", "&&", "||"):
            chain = self.tree(arguments[0])
            for operand in arguments[1:]:
                label = ("TOK_FUNCTION", "concat") if word.value == "||" else (before(operand.span).span.text,)
                chain = (*label, chain, self.tree(operand))
            return chain
        if is_word(word, "IS") and call.name in ("not", "<=>"):
            return (call.name, *self.each(arguments))
        if is_word(word, "IS", "IN", "BETWEEN", "(", "EXTRACT", "FLOOR"):
            return ("TOK_FUNCTION", call.name, "KW_FALSE" if word.value == "BETWEEN" else None, *self.each(arguments))
        if word.kind == Kind.SYMBOL or is_word(word, "NOT", "LIKE", "RLIKE", "REGEXP", "DIV"):
            return (word.span.text, *self.each(arguments))
        return self._function(call, written.text(after(word.span) if call.name == "when" else word))

    def _function(self, call: Call, name: Tree) -> Tree:
        arguments, treatment = list(call.arguments), None
        if arguments and isinstance(last := arguments[-1], nodes.Literal) and written.find(last.span, "NULLS"):
            treatment = "TOK_IGNORE_NULLS" if last.value else "TOK_RESPECT_NULLS"
            arguments.pop()
        window = self.window(call.over, treatment) if call.over else None
        if arguments == [nodes.Star(call.span, None)]:
            return ("TOK_FUNCTIONSTAR", name, window)
        return ("TOK_FUNCTIONDI" if call.distinct else "TOK_FUNCTION", name, *self.each(arguments), window)


def _texts(value: Node) -> list[str]:
    return [token.span.text for token in within(value.span)]


def _frame(window: nodes.Window) -> Tree:
    tokens = within(window.span)[:-1]
    start = max(at for at, token in enumerate(tokens) if is_word(token, "ROWS", "RANGE"))
    words = [token.span.text for token in tokens[start + 1 :] if not is_word(token, "BETWEEN", "AND")]
    pairs = zip(words[::2], words[1::2], strict=True)
    ends = [distance if side.upper() == "ROW" else (side, distance) for distance, side in pairs]
    return ("TOK_WINDOWRANGE" if tokens[start].value == "ROWS" else "TOK_WINDOWVALUES", *ends)
