"""EXPLAIN LOGICAL: the operators under each scan, with their shuffles but not yet cut into stages."""

from __future__ import annotations

from hive_kernel.commands.explaining.subject import Subject
from hive_kernel.errors import unsupported
from hive_kernel.explain.as_json import id_prefix
from hive_kernel.explain.tree import Line
from hive_kernel.mapreduce.graph import Fetch
from hive_kernel.mapreduce.operator_text import operator_line
from hive_kernel.operators.nodes import FileSink, Operator
from hive_kernel.operators.walking import scans_of
from hive_kernel.results import Result, explain_result


def logical(subject: Subject) -> Result:
    for form in sorted(subject.forms & {"EXTENDED", "FORMATTED"}):
        raise unsupported(f"EXPLAIN {form} LOGICAL", subject.statement.span)
    if not subject.sinks:
        raise unsupported("EXPLAIN LOGICAL of a statement that reads no rows", subject.statement.span)
    compiled, numbers = subject.compiled, dict[Operator, int]()
    fetch = compiled.graph.fetch
    needs_no_job = fetch and isinstance(fetch.work, Fetch) and fetch.work.scan

    def tree(node: Operator) -> Line:
        """One that has several inputs is printed under each, but its readers only under the first."""
        is_new, number = node not in numbers, numbers.setdefault(node, len(numbers))
        line = operator_line(node, str(compiled.estimates[node]), compiled.settings)
        line = Line("ListSink") if needs_no_job and isinstance(node, FileSink) else line
        line.text += f" ({id_prefix(line.text)}_{number})"
        line.children += map(tree, compiled.readers[node] if is_new else ())
        return line

    scans = [(":".join(scan.aliases), scan) for scan in scans_of(compiled.sinks)]
    trees = [Line(f"{alias} ", [tree(scan)]) for alias, scan in sorted(scans, key=lambda each: each[0])]
    lines = ["LOGICAL PLAN:", *(line for each in trees for line in each.lines()), ""]
    return explain_result(lines)
