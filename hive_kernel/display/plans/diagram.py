"""A plan's diagram as a notebook draws it: with real names, and with advice pinned to its operators."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from hive_kernel.display import markup
from hive_kernel.errors import HiveError, execution_error
from hive_kernel.explain import palette, structure
from hive_kernel.explain.advice import Advice
from hive_kernel.explain.boxes import Flag
from hive_kernel.explain.drawing import Annotations, to_dot
from hive_kernel.explain.layout import to_svg
from hive_kernel.explain.meaning.renaming import with_real_names
from hive_kernel.explain.plan import Plan
from hive_kernel.explain.tree import Line

_MOST_OPEN = 40  # operators; a plan with more starts with its stages collapsed
_MOST_LISTED = 10_000  # operators; a cell shows a plan with more only as text
_ADVICE_TITLES = {
    "outer_join_undone": "undoes an outer join",
    "join_key_types": "keys of different types",
    "no_partition_pruned": "reads every partition",
    "order_by_one_reducer": "one reducer sorts all",
    "count_distinct_one_reducer": "one reducer counts all",
    "estimate_off": "estimate far off",
}
# Graphviz gives each shape its internal name as a tooltip, and the whole a white ground.
_UNWANTED = re.compile(r'(?:<title>[^<]*</title>|<!--.*?-->|<polygon fill="white"[^>]*>)\n|(?<=<g) id="\w+"')
_TOOLTIPS = re.compile(r"</?a\b[^>]*>")
_IN_ADDRESS = str.maketrans({"\n": " ", **{character: f"%{ord(character):02X}" for character in "%#&'"}})
_STATIC_PIXELS_PER_POINT = 1.1


class Diagram:
    def __init__(self, plan: Plan, marks: Mapping[int, Flag] | None = None) -> None:
        """`marks` go by the id of a line."""
        self.plan, self._marks = plan, marks or {}
        self.stages = {stage.name: stage for stage in structure.stages(plan._sections)}
        self.steps = {id(step.line): step for step in plan._steps}

    @cached_property
    def lines(self) -> list[Line]:
        """Of each of the plan's `operators`."""
        return [self.steps[key].line if isinstance(key, int) else self.stages[key].work for key in self.plan._records]

    @cached_property
    def renamed(self) -> dict[int, Line]:
        return {key: with_real_names(step) for key, step in self.steps.items()}

    @cached_property
    def flags(self) -> dict[int, list[Flag]]:
        found = defaultdict(list, {key: [mark] for key, mark in self._marks.items()})
        lines = dict(zip(map(id, self.plan.operators), self.lines, strict=True))
        for advice in self.plan.advice:
            found[id(lines[id(advice.operator)])].append(advice_flag(advice))
        return dict(found)

    @cached_property
    def collapsible(self) -> list[str]:
        return [*dict.fromkeys(step.node.stage.name for step in self.steps.values() if step.inputs or step.readers)]

    @property
    def collapsed_at_first(self) -> list[str]:
        return self.collapsed_beyond(_MOST_OPEN)

    def collapsed_beyond(self, operators: int) -> list[str]:
        return self.collapsible if len(self.steps) > operators and len(self.collapsible) > 1 else []

    def to_dot(self, collapsed: Collection[str] = (), *, real_names: bool = True, clickable: bool = False) -> str:
        numbers = {id(line): at for at, line in enumerate(self.lines)} if clickable else {}
        annotations = Annotations(self.renamed if real_names else {}, self.flags, numbers, collapsed)
        return to_dot(self.plan._sections, annotations)

    def to_html(self, collapsed: Collection[str], real_names: bool) -> str:
        """An SVG that a script can follow clicks in."""
        svg = _UNWANTED.sub("", to_svg(self.to_dot(collapsed, real_names=real_names, clickable=True)))
        return f'<style>{_dark_twins(svg, ".hive-diagram ")}</style><div class="hive-diagram">{svg}</div>'

    def to_image(self, collapsed: Collection[str] = ()) -> str:
        """An <img>, because an untrusted notebook drops an inline SVG's shapes and runs its words together."""
        try:
            svg = _TOOLTIPS.sub("", _UNWANTED.sub("", to_svg(self.to_dot(collapsed))))
        except HiveError as error:
            return markup.warning(error.message)
        theme = f"<style>svg{{color-scheme:light dark;background:light-dark(#fff,#111)}}{_dark_twins(svg)}</style>"
        address = svg.replace("<g ", f"{theme}<g ", 1).translate(_IN_ADDRESS)
        points = float(svg.partition('width="')[2].partition("pt")[0])
        style = f"width:{points * _STATIC_PIXELS_PER_POINT:.0f}px;max-width:none"
        image = f"<img alt='The plan as a diagram' style='{style}' src='data:image/svg+xml;charset=utf-8,{address}'>"
        return f'<div style="max-width:100%;overflow:auto">{image}</div>'


def is_only_text(plan: Plan) -> bool:
    return sum(line.text.endswith("Operator") for section in plan._sections for line in section.walk()) > _MOST_LISTED


def diagram_for_cell(plan: Plan) -> Diagram:
    if is_only_text(plan):
        raise execution_error(
            f"The plan is too large to draw or to advise on: it lists over {_MOST_LISTED:,} operators."
        )
    return Diagram(plan)


def advice_flag(advice: Advice) -> Flag:
    """Wrong estimates are common, and do no harm by themselves."""
    title = _ADVICE_TITLES.get(advice.kind, advice.kind.replace("_", " "))
    return Flag(f"▲ {title}", "hint" if advice.kind in ("missing_statistics", "estimate_off") else "advice")


def _dark_twins(svg: str, within: str = "") -> str:
    return "".join(
        f'{within}[{part}="{light}"]{{{part}:light-dark({light},{dark})}}'
        for light, dark in palette.DARK.items()
        for part in ("fill", "stroke")
        if f'{part}="{light}"' in svg
    )
