from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Query:
    """An immutable SELECT. Table and column names come from code."""

    table: str
    clauses: tuple = ()
    args: tuple = ()
    order: tuple = ()
    count: int | None = None

    def where(self, clause, *args):
        return replace(self, clauses=(*self.clauses, clause), args=self.args + args)

    def equals(self, **columns):
        query = self
        for column, value in columns.items():
            if value is not None:
                query = query.where(f"{column} = ?", value)
        return query

    def order_by(self, *terms):
        return replace(self, order=terms)

    def limit(self, count):
        return replace(self, count=count)

    def build(self):
        sql, args = f"SELECT * FROM {self.table}", list(self.args)
        if self.clauses:
            sql += " WHERE " + " AND ".join(f"({c})" for c in self.clauses)
        if self.order:
            sql += " ORDER BY " + ", ".join(self.order)
        if self.count is not None:
            sql += " LIMIT ?"
            args.append(self.count)
        return sql, args
