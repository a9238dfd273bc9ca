"""Seeded queries over columns of many types, whose values are nested calls."""

import re

TYPES = {"i": "int", "s": "string", "d": "decimal(10,2)", "b": "boolean", "t": "date"}
CONSTANTS = {
    "i": ["0", "1", "2", "-3", "7"],
    "s": ["'a'", "'12'", "''", "'b,c'", "'2020-01-02'"],
    "d": ["1.5", "0.25", "-2"],
    "b": ["true", "false"],
    "t": ["'2020-01-02'", "'2021-03-04'"],
}
# A letter in braces stands for a value of that type, and {x} for one of the call's own.
CALLS = {
    "i": ["({i} + {i})", "({i} % {i})", "pmod({i}, {i})", "cast({s} as int)", "datediff({t}, {t})", "hash({i}, {s})"],
    "s": ["concat({s}, {s})", "substr({s}, {i})", "cast({d} as string)", "split({s}, ',')[0]", "lpad({s}, 3, {s})"],
    "d": ["cast({d} * {d} as decimal(10,2))", "cast({d} / {i} as decimal(10,2))", "cast({s} as decimal(10,2))"],
    "b": ["({i} < {i})", "({s} <=> {s})", "({b} or {b})", "(not {b})", "({s} is null)", "({d} > {i})", "({t} > {t})"],
    "t": ["date_add({t}, {i} % 9)", "cast({s} as date)"],
}
CONDITIONALS = ["if({b}, {x}, {x})", "coalesce({x}, {x})", "case when {b} then {x} end"]
FORMATS = ("textfile", "parquet", "orc")
STORED = "iisdbtis"


def tables(random):
    for storage in FORMATS:
        columns = ", ".join(f"c{at} {TYPES[kind]}" for at, kind in enumerate(STORED))
        rows = (", ".join(random.choice([*CONSTANTS[kind], "null"]) for kind in STORED) for _ in range(9))
        yield f"create table in_{storage} ({columns}) stored as {storage}"
        yield f"insert into in_{storage} values " + ", ".join(f"({row})" for row in rows)


class TypedQueries:
    def __init__(self, random):
        self.random, self.pick, self.aliases = random, random.choice, 0

    def kinds(self):
        return self.random.choices("iiissdbt", k=self.random.randint(2, 6))

    def value(self, kind, columns, depth=1):
        if depth and self.random.random() < 0.6:
            call = self.pick(CALLS[kind] + CONDITIONALS).replace("{x}", f"{{{kind}}}")
            return re.sub(r"\{(\w)\}", lambda hole: self.value(hole[1], columns, depth - 1), call)
        constant = f"cast({self.pick(CONSTANTS[kind])} as {TYPES[kind]})"
        return self.pick([name for name, own in columns if own == kind] * 4 + [constant])

    def source(self, depth):
        self.aliases += 1
        alias, kinds = f"q{self.aliases}", self.kinds() if depth else STORED
        rows = f"({self.query(depth - 1, kinds)})" if depth else f"in_{self.pick(FORMATS)}"
        return f"{rows} {alias}", [(f"{alias}.c{at}", kind) for at, kind in enumerate(kinds)]

    def query(self, depth, kinds):
        form = self.pick(["plain", "join", "group", "group", "union", "window", "top"])
        if form == "union" and depth:
            return " union all ".join(f"select * from ({self.query(depth - 1, kinds)}) u" for _ in range(2))
        clauses, columns = self.source(self.random.randint(0, depth))
        if form == "join":
            other, more = self.source(0)
            key = f"{self.value('i', columns)} = {self.value('i', more)}"
            clauses += f" {self.pick(['', 'left', 'right', 'full'])} join {other} on {key}"
            columns += more
        clauses += self.pick(["", f" where {self.value('b', columns, 2)}"])
        if form == "group":
            keys = self.random.sample(columns, self.random.randint(0, 2))
            clauses += f" group by {', '.join(name for name, _ in keys)}" if keys else ""
            columns = keys + [(f"{self.pick(['min', 'max'])}({self.value(kind, columns)})", kind) for kind in "iiisdt"]
        if form == "window":
            window = f"partition by {self.value('b', columns)} order by {self.value('i', columns)}"
            columns += [(f"rank() over ({window})", "i"), (f"max({self.value('s', columns)}) over ({window})", "s")]
        if form == "top":
            clauses += f" order by {', '.join(f'c{at}' for at in range(len(kinds)))} limit {self.random.randint(1, 6)}"
        items = (f"{self.value(kind, columns, self.pick([0, 0, 1, 2]))} c{at}" for at, kind in enumerate(kinds))
        return f"select {', '.join(items)} from {clauses}"
