"""Runs reladiff's own command line, and then prints how many queries it sent and how many keys their ranges covered."""

import atexit
import re
import sys

from reladiff.__main__ import main
from sqeleton.databases.duckdb import DuckDB

KEY_RANGE = re.compile(r'"id" >= (\d+)\) AND \("id" < (\d+)', re.IGNORECASE)
covered: list[int] = []
send = DuckDB._query


def counting(database, statement):
    if match := KEY_RANGE.search(str(statement)):
        covered.append(int(match[2]) - int(match[1]))
    return send(database, statement)


DuckDB._query = counting
atexit.register(lambda: print(f"queries={len(covered)} keys={sum(covered)}"))
sys.exit(main())
