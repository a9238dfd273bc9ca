"""The sequence of java.util.Random, a whole column at a time."""

from __future__ import annotations

from hive_kernel.on_demand import NDArray, np

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1  # fixed by the Java API's documentation


def doubles(seed: int, count: int, skip: int = 0) -> NDArray[np.float64]:
    """`count` results of nextDouble() after the first `skip`, each made from two states."""
    jump = pow(_MULTIPLIER, 2 * skip, (_MULTIPLIER - 1) * (_MASK + 1))
    start = ((seed ^ _MULTIPLIER) * jump + _INCREMENT * (jump - 1) // (_MULTIPLIER - 1)) & _MASK
    # The nth state is seed * m^n + increment * (1 + m + … + m^(n-1)), and numpy's integers wrap around.
    powers = np.cumprod(np.full(2 * count, _MULTIPLIER, np.uint64))
    series = np.cumsum(powers) - powers + np.uint64(1)
    states = (powers * np.uint64(start) + series * np.uint64(_INCREMENT)) & np.uint64(_MASK)
    bits = (states[0::2] >> np.uint64(22) << np.uint64(27)) + (states[1::2] >> np.uint64(21))
    return np.asarray(bits / 2.0**53, np.float64)
