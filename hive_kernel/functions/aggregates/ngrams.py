"""The most frequent runs of words.

Hive keeps its counts in a Java HashMap and drops the rarest now and then, so the map's order decides between ties.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

from hive_kernel.errors import unsupported
from hive_kernel.functions.binding import Argument, BoundAggregate, require
from hive_kernel.functions.nested.java_maps import FEWEST_BUCKETS, LOAD_FACTOR, spread
from hive_kernel.functions.registry import generic
from hive_kernel.types.holding import polars_type
from hive_kernel.types.model import DOUBLE, STRING, ArrayType, StructType
from hive_kernel.types.rowwise import per_distinct

Gram = tuple[str, ...]
_WORDS = ArrayType(STRING)
_RESULT = ArrayType(StructType(("ngram", "estfrequency"), (_WORDS, DOUBLE)))
_LEAST_KEPT = 1000


@generic(
    "ngrams", kind="aggregate", example=("ngrams(array('a', 'b', 'a'), 1, 1)", '[{"ngram":["a"],"estfrequency":2.0}]')
)
def ngrams(words: Argument, n: Argument, k: Argument, precision: Argument | None = None) -> BoundAggregate:
    """The k most frequent runs of n words, in arrays of words or in arrays of such arrays.

    A greater precision keeps more candidates, so that the counts of a large text are closer to the truth.
    """
    return _most_frequent(words, _positive(n), {}, k, precision)


@generic(
    "context_ngrams",
    kind="aggregate",
    example=("context_ngrams(array('a', 'b', 'c'), array('b', null), 1)", '[{"ngram":["c"],"estfrequency":1.0}]'),
)
def context_ngrams(
    words: Argument, context: Argument, k: Argument, precision: Argument | None = None
) -> BoundAggregate:
    """Like ngrams, for the words that stand in the place of the NULLs wherever the rest of the context matches."""
    require(context.type == _WORDS, "an array of strings", context)
    if not context.is_constant:
        raise unsupported("A context that is not a constant")
    require(None in (context.value or []), "a NULL in the context, for the words to count")
    given = {at: word for at, word in enumerate(context.value) if word is not None}
    return _most_frequent(words, len(context.value), given, k, precision)


def _positive(number: Argument) -> int:
    require(number.type.is_integer, "an integer", number)
    if not number.is_constant:
        raise unsupported("A size of n-grams that is not a constant")
    require((number.value or 0) > 0, "sizes of at least 1")
    return int(number.value)


def _most_frequent(
    words: Argument, length: int, given: Mapping[int, str], k: Argument, precision: Argument | None
) -> BoundAggregate:
    require(words.type in (_WORDS, ArrayType(_WORDS)), "an array of strings, or an array of those", words)
    wanted, factor = _positive(k), _positive(precision) if precision else 1
    kept = wanted * max(factor, _LEAST_KEPT // wanted)

    def estimate(rows: list[list[Any]]) -> list[tuple[list[str], float]] | None:
        sentences = rows if words.type == _WORDS else (sentence for row in rows for sentence in row if sentence)
        mapper = _Counts(((gram, 1) for sentence in sentences for gram in _grams(sentence, length, given)), kept)
        reducer = _Counts(mapper.in_java_order(), kept)
        reducer.keep(kept)
        reducer.keep(wanted)
        best = sorted(
            reducer.in_java_order(), key=lambda pair: (-pair[1], [word.encode("utf-16-be") for word in pair[0]])
        )
        return [(list(gram), float(count)) for gram, count in best] or None

    return BoundAggregate(
        _RESULT,
        lambda rows, *_: [rows.drop_nulls().implode()],
        lambda rows: per_distinct(estimate, polars_type(_RESULT), rows),
        partial_type=_WORDS,
        follows_order=True,
    )


def _grams(words: Sequence[Any], length: int, given: Mapping[int, str]) -> Iterator[Gram]:
    for start in range(len(words) - length, -1, -1):
        run = words[start : start + length]
        if None not in run and all(run[at] == word for at, word in given.items()):
            yield tuple(word for at, word in enumerate(run) if at not in given)


class _Counts:
    def __init__(self, counted: Iterable[tuple[Gram, int]], kept: int) -> None:
        self._counts: dict[Gram, int] = {}
        self._buckets = FEWEST_BUCKETS
        for gram, count in counted:
            self._counts[gram] = self._counts.get(gram, 0) + count
            if len(self._counts) > LOAD_FACTOR * self._buckets:
                self._buckets *= 2
            if len(self._counts) > 2 * kept:
                self.keep(kept)

    def in_java_order(self) -> list[tuple[Gram, int]]:
        return sorted(self._counts.items(), key=lambda pair: _hash(pair[0]) % self._buckets)

    def keep(self, size: int) -> None:
        for gram, _ in sorted(self.in_java_order(), key=lambda pair: pair[1])[:-size]:
            del self._counts[gram]


def _hash(gram: Gram) -> int:
    return spread(_combined(map(_word_hash, gram), 1))


@lru_cache(maxsize=2**16)
def _word_hash(word: str) -> int:
    return _combined(memoryview(word.encode("utf-16"))[2:].cast("H"), 0)


def _combined(parts: Iterable[int], start: int) -> int:
    return reduce(lambda code, part: (31 * code + part) % 2**32, parts, start)
