"""EXPLAIN AST: the tree that Hive 4's parser makes of a statement."""

from __future__ import annotations

from collections.abc import Iterator

from hive_kernel.commands.explaining.outlines import outline_of
from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.commands.explaining.syntax_tree.statements import statement_tree
from hive_kernel.commands.explaining.syntax_tree.written import Tree
from hive_kernel.errors import HiveError
from hive_kernel.results import Result, explain_result

MOST_DEPTH = 2000  # the text grows with its square, and each AND of a chain is one more level


def syntax_tree(subject: Subject) -> Result:
    tree = statement_tree(subject.statement)
    outline_of(subject)  # Hive compiles the statement too, and fails if it cannot
    lines = ["ABSTRACT SYNTAX TREE:", "  ", *dump(tree), ""]
    return explain_result(lines)


def dump(tree: Tree) -> Iterator[str]:
    waiting = [(0, tree)]
    while waiting:
        depth, node = waiting.pop()
        if depth > MOST_DEPTH:
            raise HiveError(f"EXPLAIN AST prints a tree up to {MOST_DEPTH:,} levels deep.")
        label, *children = node if isinstance(node, tuple) else (node,)
        yield f"{'   ' * depth}{label}"
        waiting += [(depth + 1, child) for child in reversed(children) if child is not None]
