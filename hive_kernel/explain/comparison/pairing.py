"""Finding the counterpart of each stage or operator in another plan, wherever it stands in the text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from hive_kernel.explain.comparison.parts import Part

_REACH = 8  # how many steps of its surroundings tell one part from its twins


class Pairing:
    """Equal parts pair first, those with equal surroundings before others. Then parts of a kind that have changed."""

    def __init__(self, first: Sequence[Part], second: Sequence[Part], of_operators: Mapping[Part, int]) -> None:
        """To pair stages, `of_operators` has the numbers that pairing their operators gave."""
        self.pairs: list[tuple[Part, Part]] = []
        self.numbers: dict[Part, int] = {}  # the place of each part's pair
        self._contents = {
            part: frozenset([*part.attributes.items(), *(of_operators.get(each, each) for each in part.operators)])
            for part in [*first, *second]
        }
        self._prints = self._fingerprints()
        for prints in reversed(self._prints):
            waiting = defaultdict(list)
            for part in second:
                waiting[prints[part]].append(part)
            for part in first:
                if part not in self.numbers and (twins := self._free(waiting[prints[part]])):
                    self._pair_and_spread(part, twins[0])
        while self._pair_changed(self._free(first), self._free(second)):
            pass

    def sources(self, part: Part) -> frozenset[int]:
        """The nearest paired parts before it."""
        return self._nearest(part, lambda each: each.inputs)

    def _fingerprints(self) -> list[dict[Part, int]]:
        """Of each part alone, then with its neighbours, then with theirs."""
        rounds = [{part: hash((part.name, contents)) for part, contents in self._contents.items()}]
        for _ in range(_REACH):
            last = rounds[-1]
            sides = {
                part: [sorted(map(last.__getitem__, side)) for side in (part.inputs, part.readers)] for part in last
            }
            rounds.append({part: hash((last[part], *map(tuple, sides[part]))) for part in last})
        return rounds

    def _free(self, parts: Sequence[Part]) -> list[Part]:
        return [part for part in parts if part not in self.numbers]

    def _pair(self, one: Part, other: Part) -> None:
        self.numbers[one] = self.numbers[other] = len(self.pairs)
        self.pairs.append((one, other))

    def _pair_and_spread(self, one: Part, other: Part) -> None:
        """Equal neighbours pair at once, so that twin branches are not crossed."""
        self._pair(one, other)
        spreading = [(one, other)]
        for one, other in spreading:
            for ours, theirs in ((one.inputs, other.inputs), (one.readers, other.readers)):
                for part in ours:
                    likeness = {each: sum(p[each] == p[part] for p in self._prints) for each in self._free(theirs)}
                    if part not in self.numbers and any(likeness.values()):
                        self._pair(part, max(likeness, key=likeness.__getitem__))
                        spreading.append(self.pairs[-1])

    def _pair_changed(self, first: Sequence[Part], second: Sequence[Part]) -> bool:
        """Whether any paired. They must share an attribute, an operator or a neighbour."""
        traits = {
            part: self._contents[part]
            | {("after", number) for number in self.sources(part)}
            | {("before", number) for number in self._nearest(part, lambda each: each.readers)}
            | {("kind", each.kind) for each in part.operators}
            for part in [*first, *second]
        }
        shared = {(a, b): len(traits[a] & traits[b]) for a in first for b in second if a.kind == b.kind}
        paired = len(self.pairs)
        for one, other in sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True):
            if one not in self.numbers and other not in self.numbers:
                self._pair(one, other)
        return len(self.pairs) > paired

    def _nearest(self, part: Part, next_to: Callable[[Part], list[Part]]) -> frozenset[int]:
        reached, seen = list(next_to(part)), {part}
        for each in reached:
            if each not in self.numbers and each not in seen:
                seen.add(each)
                reached += next_to(each)
        return frozenset(self.numbers[each] for each in reached if each in self.numbers)
