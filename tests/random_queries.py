"""Seeded tables of small numbers with NULLs, and queries over them that Hive and SQLite read alike."""

TABLES = ("t", "u", "v")
COLUMNS = ("a", "b", "c")
COMPARISONS = ("=", "=", "<>", "<", ">=")


def rows(random):
    return [(row, *(random.choice([None, 0, 1, 1, 2, 3, 5]) for _ in COLUMNS)) for row in range(random.randint(3, 9))]


def inserts(random):
    for table in TABLES:
        values = ", ".join(str(row).replace("None", "null") for row in rows(random))
        yield f"create table {table} (id int, a int, b int, c int)"
        yield f"insert into {table} values {values}"


class Queries:
    """Every query has the columns id, a, b and c, so any can be the source of another."""

    def __init__(self, random):
        self.random = random
        self.pick = random.choice
        self.aliases = 0

    def query(self, depth=2):
        return self.pick([self.filtered, self.filtered, self.joined, self.grouped, self.combined, self.windowed])(depth)

    def source(self, depth):
        self.aliases += 1
        alias = f"s{self.aliases}"
        return alias, f"({self.query(depth - 1)}) {alias}" if depth and self.pick([0, 1, 1]) else self.table(alias)

    def table(self, alias):
        return f"{self.pick(TABLES)} {alias}"

    def column(self, *aliases):
        return f"{self.pick(aliases)}.{self.pick(COLUMNS)}"

    def value(self, *aliases):
        one, other = self.column(*aliases), self.column(*aliases)
        return self.pick([one, one, one, one, f"{one} + 1", f"coalesce({one}, {other}, 0)", "1 + 0"])

    def condition(self, *aliases):
        value = self.value(*aliases)
        return self.pick(
            [
                lambda: f"{value} {self.pick(COMPARISONS)} {self.pick('0123')}",
                lambda: f"{value} {self.pick(COMPARISONS)} {self.column(*aliases)}",
                lambda: f"({value}) is {self.pick(['', 'not '])}null",
                lambda: f"({self.condition(*aliases)} {self.pick(['and', 'or'])} {self.condition(*aliases)})",
                lambda: f"not ({self.condition(*aliases)})",
            ]
        )()

    def inner(self, outer, selected, comparisons=COMPARISONS):
        self.aliases += 1
        alias = f"s{self.aliases}"
        ties = [
            f"{self.column(alias)} {self.pick(comparisons)} {self.column(outer)}"
            for _ in range(self.pick([0, 1, 1, 2]))
        ]
        where = " and ".join([*ties, self.pick(["1 = 1", self.condition(alias), self.condition(outer)])])
        return f"(select {selected.format(self.column(alias))} from {self.table(alias)} where {where})"

    def scalar(self, outer):
        return self.inner(outer, self.pick(["max({})", "count({})", "count(*) + 1", "coalesce(min({}), 2)"]), "=")

    def subquery_condition(self, outer):
        negation = self.pick(["", "not "])
        return self.pick(
            [
                lambda: f"{self.column(outer)} {negation}in {self.inner(outer, '{}')}",
                lambda: f"{self.column(outer)} {negation}in {self.scalar(outer)}",
                lambda: f"{negation}exists {self.inner(outer, '*')}",
                lambda: f"{self.column(outer)} {self.pick(COMPARISONS)} {self.scalar(outer)}",
                lambda: f"({self.subquery_condition(outer)} {self.pick(['and', 'or'])} {self.condition(outer)})",
                lambda: self.condition(outer),
            ]
        )()

    def select(self, first, *values):
        return f"select {first} id, " + ", ".join(
            f"{value} {name}" for value, name in zip(values, COLUMNS, strict=True)
        )

    def filtered(self, depth):
        alias, source = self.source(depth)
        condition = self.subquery_condition(alias)
        truth = f"case when {condition} then 1 when not ({condition}) then 0 end"
        last = self.pick([self.value(alias), truth, f"cast({self.scalar(alias)} as int)"])
        select = self.select(f"{alias}.id", self.value(alias), self.column(alias), last)
        return f"{select} from {source} where {self.subquery_condition(alias)}"

    def joined(self, depth):
        aliases, clause = [], ""
        for _ in range(self.pick([2, 2, 3])):
            alias, source = self.source(depth)
            if aliases:
                key = f"{self.column(*aliases)} = {self.column(alias)}"
                extra = self.condition(*self.pick([[alias], aliases, [*aliases, alias]]))
                kind = self.pick(["", "", "left", "right", "full"])
                source = f" {kind} join {source} on {self.pick([key, key, f'{key} and {extra}', extra])}"
            aliases.append(alias)
            clause += source
        select = self.select(f"{aliases[0]}.id", *(self.value(*aliases) for _ in COLUMNS))
        return f"{select} from {clause} where {self.pick(['1 = 1', self.condition(*aliases)])}"

    def listed(self):
        """Three or four sources, of which the WHERE says how they join, in any order."""
        aliases, clause, conditions = [], "", []
        for _ in range(self.pick([2, 3, 3, 4])):
            alias, source = self.source(0)
            if self.pick([0, 0, 1]):
                keys = self.pick(["a, b", "a, 0 b"])
                source = (
                    f"(select {keys}, max(c) c from {self.table('x')} group by {keys.removesuffix(', 0 b')}) {alias}"
                )
            if aliases and self.pick([0, 0, 1]):
                key = self.column(alias)
                extra = self.pick(["1 = 1", self.condition(alias), self.condition(*aliases, alias)])
                clause += f" left join {source} on {self.column(*aliases)} = {key} and {extra}"
                if self.pick([0, 1]):
                    conditions.append(f"{self.pick([key, key, self.column(alias)])} is null")
                    continue
            else:
                clause += f", {source}" if aliases else source
                conditions += [self.condition(alias)] * self.pick([0, 0, 1])
            aliases.append(alias)
        for _ in aliases[1:]:
            left, right = map(self.column, self.random.sample(aliases, 2))
            branches = (
                f"({left} = {right} and {self.condition(*aliases)} or {right} = {left} and {self.condition(*aliases)})"
            )
            conditions.append(self.pick([f"{left} = {right}", f"{left} = {right}", f"{left} + 1 = {right}", branches]))
        conditions += [self.subquery_condition(self.pick(aliases))] * self.pick([0, 1])
        select = self.select("0", *(self.value(*aliases) for _ in COLUMNS))
        return f"{select} from {clause} where {' and '.join(conditions) or '1 = 1'}"

    def grouped(self, depth):
        alias, source = self.source(depth)
        total = f"cast({self.pick(['sum(', 'count(', 'count(distinct '])}{self.column(alias)}) as int)"
        select = self.select(f"min({alias}.id)", f"{alias}.a", f"{alias}.b", total)
        having = self.pick(["count(*) > 0", f"{alias}.a > 0", f"max({alias}.c) in (select a from u)"])
        return f"{select} from {source} where {self.condition(alias)} group by {alias}.a, {alias}.b having {having}"

    def combined(self, depth):
        def operand():
            alias, source = self.source(depth)
            return f"{self.select('0', self.column(alias), self.value(alias), '1')} from {source}"

        operators = [self.pick(["union", "union all", "intersect", "except"]) for _ in range(self.pick([1, 2]))]
        return operand() + "".join(f" {operator} {operand()}" for operator in operators)

    def windowed(self, depth):
        """Functions whose answer does not depend on the order of ties."""
        alias, source = self.source(depth)

        def function():
            order = f"order by {self.column(alias)} {self.pick(['', 'desc'])}"
            window = f"{self.pick(['', f'partition by {self.column(alias)}'])} {order}"
            if self.pick([0, 1]):
                return f"{self.pick(['rank', 'dense_rank'])}() over ({window})"
            start = self.pick(["unbounded preceding", "2 preceding", "current row"])
            end = self.pick(["current row", "1 following", "unbounded following"])
            name = self.pick(["count", "min", "max"])
            return f"cast({name}({self.column(alias)}) over ({window} range between {start} and {end}) as int)"

        return f"{self.select(f'{alias}.id', self.column(alias), function(), function())} from {source}"
