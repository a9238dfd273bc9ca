"""Seeded damage to a sequence of tokens, lines or bytes."""

import os

# Multiplies the rounds of every fuzz test, for a long run by hand.
ROUNDS = int(os.environ.get("HIVE_KERNEL_FUZZ_ROUNDS", "1"))


def mutated(items, rng):
    """A list of the items with one to three of them dropped, doubled, swapped or replaced by another, or cut short."""
    items = list(items)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        if len(items) < 2:
            break
        at, other = rng.randrange(len(items) - 1), rng.randrange(len(items))
        match rng.choice(["drop", "double", "swap with the next", "swap", "replace"] * 2 + ["cut"]):
            case "drop":
                del items[at]
            case "double":
                items.insert(at, items[at])
            case "swap with the next":
                items[at], items[at + 1] = items[at + 1], items[at]
            case "swap":
                items[at], items[other] = items[other], items[at]
            case "replace":
                items[at] = items[other]
            case "cut":
                del items[at + 1 :]
    return items
