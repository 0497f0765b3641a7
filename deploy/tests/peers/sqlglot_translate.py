"""Runs sqlglot from Snowflake to BigQuery, for `bench translate`.

records IN OUT  translates JSON Lines, and adds the tables and output columns that it finds in each input
speed IN        prints statements a second, warm
folder IN OUT   translates a folder on every core
"""

import json
import logging
import multiprocessing
import pathlib
import sys
import time

import sqlglot
from sqlglot import exp

logging.disable(logging.CRITICAL)


def translate(sql):
    """None for what sqlglot refuses, or passes through unparsed."""
    try:
        trees = [tree for tree in sqlglot.parse(sql, read="snowflake") if tree]
        if any(isinstance(tree, exp.Command) for tree in trees):
            return None
        return ";\n".join(
            tree.sql("bigquery", copy=False, pretty=True, unsupported_level=sqlglot.ErrorLevel.RAISE) for tree in trees
        )
    except Exception:
        return None


def outline(sql):
    try:
        tree = sqlglot.parse_one(sql, read="snowflake")
    except Exception:
        return {}
    common = {cte.alias.upper() for cte in tree.find_all(exp.CTE)}
    tables = {table.name.upper() for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier)}
    query = tree.expression if isinstance(tree, exp.Create) and not isinstance(tree.this, exp.Schema) else tree
    selects = query.selects if isinstance(query, exp.Query) else []
    named = [each.alias_or_name.upper() if isinstance(each, (exp.Alias, exp.Column)) else "" for each in selects]
    return {"tables": sorted(tables - common), "columns": [] if any(each.is_star for each in selects) else named}


def translate_file(paths):
    paths[1].write_text(translate(paths[0].read_text()) or "")


def main(mode, source, target=""):
    source, target = pathlib.Path(source), pathlib.Path(target)
    if mode == "folder":
        target.mkdir()
        with multiprocessing.Pool() as pool:
            pool.map(translate_file, [(file, target / file.name) for file in source.iterdir()])
        return
    texts = [json.loads(line)["sql"] for line in source.open()]
    if mode == "records":
        target.write_text("".join(json.dumps({"sql": translate(sql), **outline(sql)}) + "\n" for sql in texts))
        return
    best = float("inf")
    for _ in range(5):
        start = time.perf_counter()
        for sql in texts:
            translate(sql)
        best = min(best, time.perf_counter() - start)
    print(f"version={sqlglot.__version__} rate={len(texts) / best:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
