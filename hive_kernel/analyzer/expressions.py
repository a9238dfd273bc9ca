"""Giving an expression its types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace

from hive_kernel.analyzer import literals, windows
from hive_kernel.analyzer.context import Context
from hive_kernel.analyzer.correlation import UNSUPPORTED_SUBQUERY, Outer, is_correlated
from hive_kernel.analyzer.function_names import function_called
from hive_kernel.analyzer.join_conditions import sources_of
from hive_kernel.analyzer.scope import UNKNOWN_COLUMN, Scope, Visible
from hive_kernel.analyzer.slips import slips_in
from hive_kernel.analyzer.strictness import check_comparison
from hive_kernel.errors import HiveError, did_you_mean, later_than_2_3, unsupported
from hive_kernel.functions.binding import WRONG_ARGUMENTS, WRONG_TYPE, BoundAggregate, BoundWindow
from hive_kernel.functions.comparisons import COMPARISONS
from hive_kernel.functions.missing import FOREIGN_FUNCTIONS, MISSING_FUNCTIONS
from hive_kernel.functions.nested.java_maps import has_map
from hive_kernel.functions.registry import Function
from hive_kernel.immutable import immutable
from hive_kernel.operators.calls import aggregate, bind, call, call_of, flattened, is_decimal_arithmetic, key_equality
from hive_kernel.operators.constant_lists import compute_together
from hive_kernel.operators.expressions import Call, Cast, Constant, Expression, Field, Window, cast_to, substitute
from hive_kernel.syntax import nodes as syntax
from hive_kernel.types.casts import can_cast, cast_warning
from hive_kernel.types.model import BOOLEAN, INT, VOID, ArrayType, HiveType, StructType

MISPLACED_WINDOW = "A window function cannot stand here. Select it in a subquery, and use its alias outside."


@immutable
class Binder:
    """Besides names, it knows what may stand in its clause."""

    context: Context
    scope: Scope
    allows_aggregates: bool = False
    aliases: Mapping[str, Expression] = field(default_factory=dict)  # of the select list, which come before columns
    group_keys: Sequence[syntax.Node] = ()  # no alias hides a name in one of these
    windows: windows.NamedWindows | None = None  # where OVER is allowed
    is_in_window: bool = False
    subquery: Callable[[Binder, syntax.Subquery], Expression] | None = None
    outer: Binder | None = None  # in the WHERE of a subquery, that of the clause around it
    join_keys: Sequence[syntax.Node] = ()  # the equalities that may become keys of a join
    constants: Mapping[str, Expression] = field(default_factory=dict)  # that the subquery in FROM selects, by column

    def bind(self, node: syntax.Node) -> Expression:
        if self.outer and self._is_outer(node):
            value = self.outer.bind(node)
            return Outer(value.type, value, span=node.span)
        if self.aliases and isinstance(node, syntax.Call | syntax.Cast | syntax.Dot) and node in self.group_keys:
            return replace(self, aliases={}).bind(node)
        match node:
            case syntax.Literal():
                return Constant(node.type, node.value, span=node.span)
            case syntax.TypedString():
                return literals.typed_string(node)
            case syntax.Name():
                return self.aliases.get(node.name) or self._column(node)
            case syntax.Dot():
                return self._dot(node)
            case syntax.Cast():
                return self._cast(node)
            case syntax.Call():
                return self._call(node)
            case syntax.Subquery() if self.subquery:
                return self.subquery(self, node)
            case syntax.Subquery():
                message = "A subquery cannot stand here. It goes in WHERE, HAVING or the select list."
                raise HiveError(message, node.span, UNSUPPORTED_SUBQUERY)
        raise HiveError("* cannot stand here.", node.span)

    def condition(self, node: syntax.Node, clause: str) -> Expression:
        value = self.bind(node)
        if value.type not in (BOOLEAN, VOID):
            raise HiveError(f"{clause} needs a condition, not {value.type}.", node.span)
        return cast_to(value, BOOLEAN)

    def arguments(self, nodes: Sequence[syntax.Node]) -> list[Expression]:
        """A * stands for all the columns."""
        values: list[Expression] = []
        for node in nodes:
            values += [c.value for c in self.expand(node)] if isinstance(node, syntax.Star) else [self.bind(node)]
        compute_together(values)
        return values

    def expand(self, star: syntax.Star) -> list[Visible]:
        columns = self.scope.expand(star)
        if star.span.text.endswith("*"):  # the grammar adds some of its own
            self.context.respell(star.span, *(column.full_name for column in columns))
        return columns

    def function(self, node: syntax.Call) -> Function:
        function = function_called(self.context, node)
        if function is None and node.name in MISSING_FUNCTIONS:
            raise unsupported(f"The function {node.name}", node.name_span)
        if function is None:
            own = FOREIGN_FUNCTIONS.get(node.name)
            suggestion = f" In Hive, write {own}." if own else did_you_mean(node.name, self.context.functions)
            raise HiveError(f"Invalid function {node.name}.{suggestion}", node.name_span, 10011)
        if function.since and node.name_span.text.lower() == node.name:  # the grammar warns of other spellings
            self.context.warn(later_than_2_3(node.name, function.since))
        if function.changed:
            self.context.warn(function.changed)
        return function

    def is_aggregate(self, node: syntax.Node) -> bool:
        function = function_called(self.context, node) if isinstance(node, syntax.Call) and not node.over else None
        return bool(function and function.kind == "aggregate")

    def knows(self, name: str) -> bool:
        """As a column or a table, here or further out."""
        return self._has(name) or name in self.aliases or bool(self.outer and self.outer.knows(name))

    def _has(self, name: str) -> bool:
        return self.scope.has(name) or name in self.scope.qualifiers

    def _is_outer(self, node: syntax.Node) -> bool:
        match node:
            case syntax.Name(name=name):
                return not self.scope.has(name) and self.knows(name)
            case syntax.Dot(base=syntax.Name(name=name)):
                return not self._has(name) and self.knows(name)
            case syntax.Call() if self.outer and self.outer.allows_aggregates:
                # A WHERE has no aggregates of its own, so one in a subquery of HAVING is of the outer query's group.
                names = (part.name for part in syntax.parts_of(node) if isinstance(part, syntax.Name))
                is_own = (self._has(name) and not self.outer.knows(name) for name in names)
                return self.is_aggregate(node) and not any(is_own)
        return False

    def _column(self, node: syntax.Name) -> Expression:
        if self.scope.is_merged(node.name):
            self.context.warn(f"Hive finds {node.name} ambiguous even after USING. For a cluster, name its table too.")
        column = self.scope.find(node)
        self.context.respell(node.span, column.full_name)
        return replace(column.value, span=node.span)

    def _cast(self, node: syntax.Cast) -> Expression:
        value = self.bind(node.value)
        if warning := cast_warning(value.type, node.type):
            self.context.warn(warning)
        return _checked_cast(value, node.type, node)

    def _dot(self, node: syntax.Dot) -> Expression:
        if isinstance(node.base, syntax.Name):
            if node.base.name in self.scope.qualifiers:
                self.context.respell(node.span, (node.base.name, node.member.name))
                return replace(self.scope.find(node.member, node.base.name).value, span=node.span)
            if not (self.scope.has(node.base.name) or node.base.name in self.aliases):
                raise self.scope.unknown_qualifier(node.base)
        base, name = self.bind(node.base), node.member.name
        struct = base.type.element if isinstance(base.type, ArrayType) else base.type
        if not isinstance(struct, StructType):
            raise HiveError(f"Only a struct or an array of structs has fields, not {base.type}.", node.span, 10042)
        if name not in struct.names:
            hint = did_you_mean(name, struct.names) or f" The fields are {', '.join(struct.names)}."
            raise HiveError(f"There is no field {name}.{hint}", node.member.span)
        position = struct.names.index(name)
        result = ArrayType(struct.types[position]) if isinstance(base.type, ArrayType) else struct.types[position]
        return Field(result, name, position, arguments=(base,), span=node.span)

    def _call(self, node: syntax.Call) -> Expression:
        if node.name in ("&&", "||"):
            return self._doubled_symbol(node)
        function = self.function(node)
        if node.name not in function.names:  # CREATE FUNCTION gave it another name
            node = replace(node, name=function.name)
        if function.kind == "table":
            message = f"{node.name} makes rows, so it stands alone in the select list, or in a LATERAL VIEW."
            raise HiveError(message, node.span, 10081)
        if node.distinct and function.kind != "aggregate":
            raise HiveError(f"DISTINCT goes only with an aggregate, and {node.name} is none.", node.span)
        if node.over or function.kind == "window":
            return self._window(node, function)
        if function.kind == "aggregate":
            return self._aggregate(node)
        name, arguments = node.name, self.arguments(node.arguments)
        if name == "grouping" and not (self.allows_aggregates and len(arguments) == 1):
            raise HiveError("grouping takes one of the keys of GROUP BY, after the grouping.", node.span, 10409)
        if name in ("and", "or"):
            arguments = flattened(name, arguments)
        for slip in slips_in(function.name, node, arguments):
            self.context.warn(slip)
        if node in self.join_keys and _are_nested_keys(arguments):
            return key_equality(name, arguments[0], arguments[1], node.span)
        if function.name in COMPARISONS and len(arguments) == 2:
            compared = literals.comparison(node, arguments)
            if isinstance(compared, Call) and not (node in self.join_keys and self._are_of_two_sides(arguments)):
                check_comparison(self.context, arguments, node.span)
            return self.context.noted(compared) if isinstance(compared, Call) else compared
        typed = self.context.noted(call_of(function, name, arguments, node.span))
        if self.constants and not self.group_keys and is_decimal_arithmetic(typed):
            return call_of(function, name, [substitute(each, self.constants) for each in arguments], node.span)
        return arguments[0] if name == "positive" else typed

    def _are_of_two_sides(self, operands: Sequence[Expression]) -> bool:
        if self.outer:
            return any(map(is_correlated, operands))
        left, right = map(sources_of, operands)
        return bool(left and right) and left.isdisjoint(right)

    def _doubled_symbol(self, node: syntax.Call) -> Expression:
        operands = self.arguments(node.arguments)
        if node.name == "||" and any(operand.type != BOOLEAN for operand in operands):
            return call("concat", *operands, span=node.span)
        word = "AND" if node.name == "&&" else "OR"
        self.context.warn(
            f"{node.name} is read as {word} here. No Hive release reads it so: write {word} for a cluster."
        )
        return call(word.lower(), *flattened(word.lower(), operands), span=node.span)

    def _aggregate(self, node: syntax.Call) -> Expression:
        if not self.allows_aggregates:
            message = f"The aggregate {node.name} cannot stand here. It goes in the select list or in HAVING."
            raise HiveError(message, node.span, 10128)
        arguments = Binder(self.context, self.scope, constants=self.constants)._aggregated(node)
        arguments = [substitute(each, self.constants) for each in arguments] if self.constants else arguments
        return aggregate(node.name, *arguments, distinct=node.distinct, span=node.span)

    def _aggregated(self, node: syntax.Call) -> list[Expression]:
        if node.name == "count" and node.arguments == (syntax.Star(node.span, None),) and not node.distinct:
            return []
        if node.name == "count" and (not node.arguments or (node.arguments[1:] and not node.distinct)):
            raise HiveError("count takes *, one argument, or DISTINCT and several.", node.span)
        return [*map(self.bind, node.arguments)]

    def _window(self, node: syntax.Call, function: Function) -> Window:
        if function.kind == "scalar":
            raise HiveError(f"OVER goes with an aggregate or a window function, and {node.name} is neither.", node.span)
        if node.over is None and not (self.is_in_window and node.name in ("lag", "lead")):
            raise HiveError(f"{node.name} needs OVER (…) after it.", node.span, 10247)
        if node.over and self.windows is None:
            raise HiveError(MISPLACED_WINDOW, node.span, UNKNOWN_COLUMN)
        window = self.windows.completed(node.over) if node.over and self.windows else syntax.Window(node.span, None)
        inner = replace(self, windows=self.windows if window == node.over else None, is_in_window=False)
        operands = replace(self, windows=None, is_in_window=True)._aggregated(node)
        # Hive sorts a window without PARTITION BY by a constant, and one without ORDER BY by its partition.
        partition = [*map(inner.bind, window.partition_by)] or [Constant(INT, 0)] * bool(node.over)
        order = [inner.bind(key.value) for key in window.order_by] or partition
        directions = [(key.descending, key.nulls_first) for key in window.order_by] or [(False, True)] * len(order)
        for key in (*partition, *order):
            if has_map(key.type):
                raise HiveError("A window cannot be partitioned or sorted by a map.", key.span)
        bound = bind(function, node.name, operands, node.span)
        assert isinstance(bound, BoundAggregate | BoundWindow)
        frame = windows.frame_of(self.context, node, window, bound, order)
        arguments = (*operands, *partition, *order)
        return Window(
            bound.type,
            function,
            bound,
            windows.is_distinct(self.context, node, function),
            frame,
            len(operands),
            tuple(directions),
            arguments=arguments,
            span=node.span,
        )


def _are_nested_keys(operands: Sequence[Expression]) -> bool:
    return len(operands) == 2 and not any(each.type.is_primitive or each.is_constant for each in operands)


def _checked_cast(value: Expression, target: HiveType, node: syntax.Node) -> Expression:
    if not can_cast(value.type, target):
        code = WRONG_TYPE if target.name == "decimal" else WRONG_ARGUMENTS
        raise HiveError(f"Cannot cast {value.type} to {target}.", node.span, code)
    return value if value.type == target else Cast(target, arguments=(value,), span=node.span)
