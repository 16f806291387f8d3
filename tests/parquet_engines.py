#!/usr/bin/env python3
"""Runs the SQL on standard input over Parquet files, and prints each row as cells joined by |.

Spark runs it itself. pyarrow has no SQL, so it reads the files, and SQLite queries what it read.
"""

import argparse
import os
import re
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Row = Iterable[object]
VIEW_OF_FILES = re.compile(r"VIEW (\w+) USING parquet OPTIONS \(path '(.*?)'")
TOO_LONG_FOR_SQLITE = re.compile(r"\b\d{20}\b")


def shown(cell: object) -> str:
    if isinstance(cell, list):
        return f"[{', '.join(cell)}]"
    if isinstance(cell, bool):
        return str(cell).lower()
    return "NULL" if cell is None else str(cell)


def in_spark(statements: list[str]) -> Iterator[Row]:
    from pyspark.sql import SparkSession  # type: ignore[import]

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    # The data is small, so whatever serves large jobs only costs time.
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.shuffle.partitions": "1",
    }
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    for statement in statements:
        yield from spark.sql(statement).collect()
    spark.stop()


def for_sqlite(cell: object) -> object:
    """SQLite has no lists or flags, and no numbers from 2^63. Their text sorts after numbers."""
    fits = not isinstance(cell, bool | list) and not (isinstance(cell, int) and cell >= 1 << 63)
    return cell if fits else shown(cell)


def load(database: sqlite3.Connection, name: str, table: Any) -> None:  # noqa: ANN401
    columns = ", ".join(f'"{column}"' for column in table.column_names)
    database.execute(f"CREATE TABLE {name} ({columns})")
    rows = zip(*(map(for_sqlite, column.to_pylist()) for column in table.columns), strict=True)
    database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * table.num_columns)})", rows)


def in_pyarrow(statements: list[str]) -> Iterator[Row]:
    import pyarrow  # type: ignore[import]
    from pyarrow import parquet

    database = sqlite3.connect(":memory:")
    for statement in statements:
        if view := VIEW_OF_FILES.search(statement):
            path = Path(view[2])
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            tables = [parquet.read_table(file) for file in files]
            for table in tables:
                table.validate(full=True)
            load(database, view[1], pyarrow.concat_tables(tables, promote_options="default"))
        else:
            as_text = TOO_LONG_FOR_SQLITE.sub(r"'\g<0>'", statement).replace("= false", "= 'false'")
            yield from database.execute(as_text)


def main() -> None:
    engines = {"pyarrow": in_pyarrow, "spark": in_spark}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=engines)
    engine = engines[parser.parse_args().engine]
    for row in engine([one for one in sys.stdin.read().split(";") if one.strip()]):
        print("|".join(map(shown, row)))


if __name__ == "__main__":
    main()
