"""Drives the console of a running sandbox in headless Chromium: console.py SNOWMELT SANDBOX_DIR [SCREENSHOT_DIR]"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import Page, Route, expect, sync_playwright

snowmelt, folder, *shots = sys.argv[1:]
console = json.loads(Path(folder, "sandbox.json").read_text())["console"]
MARKUP = "<img src=x onerror=alert(1)> 100% a+b/c#d"


def run(*arguments: str, status: int = 0) -> None:
    done = subprocess.run([snowmelt, "-c", f"{folder}/migration.yaml", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr


def shoot(page: Page, name: str) -> None:
    for place in shots:
        page.screenshot(path=f"{place}/{name}.png", full_page=True)


def tables_update_and_work_by_keyboard(page: Page) -> None:
    run("sql", "source", f"""
        CREATE TABLE PRICES (ID INT PRIMARY KEY, PRICE NUMBER(9,2), SET_AT TIMESTAMP_TZ);
        INSERT INTO PRICES SELECT SEQ4(), SEQ4() * 0.25, '2027-01-01 09:00:00 +05:45' FROM TABLE(GENERATOR(ROWCOUNT => 500));
        CREATE TABLE "{MARKUP}" (ID INT)""")
    run("start", "--skip-doctor", status=1)
    run("sql", "target", "UPDATE PRICES SET PRICE = 0 WHERE ID = 7")
    run("reconcile", "PRICES", status=1)
    expect(page.get_by_role("row").filter(has_text="PRICES")).to_contain_text("differs")
    expect(page.get_by_role("row").filter(has_text=MARKUP)).to_contain_text("refused")
    shoot(page, "tables")

    for search, shown in ((MARKUP, "is refused"), ("prices differs", "changed in PRICE")):
        page.keyboard.press("/")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(search)
        expect(page.locator("tbody tr")).to_have_count(1)
        for _ in range(page.get_by_role("columnheader").count() + 1):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_role("main")).to_contain_text(shown)
        assert page.locator("main img").count() == 0
        shoot(page, "table")
        page.go_back()
        expect(page.get_by_role("searchbox")).to_have_value(search)
    page.get_by_role("searchbox").fill("")


def the_cutover_has_a_checklist_a_timeline_and_a_clock(page: Page) -> None:
    page.get_by_role("link", name="Cutover").click()
    page.get_by_role("button", name="Show the checklist").click()
    expect(page.get_by_role("row").filter(has_text="refusals")).to_contain_text("failed")

    with Path(folder, "migration.yaml").open("a") as file:
        file.write('except: ["<img*"]\n')
    run("sync")
    run("repair", "--execute")
    run("cutover", "freeze", "--execute")
    expect(page.get_by_role("timer")).to_contain_text("thaws in 29:")
    expect(page.get_by_role("cell", name="writers stopped")).to_be_visible()
    page.get_by_role("button", name="Show the checklist").click()
    expect(page.get_by_text("As the freeze found it.")).to_be_visible()
    shoot(page, "cutover")
    run("cutover", "rollback", "--execute")
    expect(page.get_by_role("timer")).to_be_empty()


def costs_come_from_the_views(page: Page) -> None:
    today = time.strftime("%Y-%m-%d", time.gmtime())
    run("sql", "target", "CREATE SCHEMA snowmelt_sandbox_costs;" + "".join(
        f"CREATE TABLE snowmelt_sandbox_costs.{view} AS SELECT DATE '{today}' AS day, 'BigQuery: Analysis' AS item, NUMERIC '{cost}' AS cost, 'EUR' AS currency;"
        for view, cost in (("migration", "12.5"), ("platform", "1200"))))
    page.get_by_role("link", name="Costs").click()
    expect(page.get_by_role("heading", name="This migration: €12.50")).to_be_visible()
    expect(page.get_by_role("heading", name="All of BigQuery: €1,200.00")).to_be_visible()
    shoot(page, "costs")


def a_thousand_tables_can_be_searched_and_sorted(page: Page) -> None:
    """One real table's line is repeated: `bench pipeline` has a thousand real ones."""

    def multiply(route: Route) -> None:
        overview = route.fetch().json()
        line = overview["tables"]["lines"][0]
        overview["tables"]["lines"] = [line | {"table": f"DB.S.T{n}", "rows": n * 7 % 1000} for n in range(1000)]
        route.fulfill(json=overview)

    page.route("**/api/overview*", multiply)
    page.get_by_role("link", name="Tables").click()
    expect(page.locator("tbody tr")).to_have_count(1000)
    millis = page.evaluate("""() => {
        const start = performance.now();
        [...document.querySelectorAll("th button")].find(button => button.textContent === "Rows").click();
        document.body.offsetHeight;
        return performance.now() - start }""")
    print(f"Sorting 1,000 tables took {millis:.0f} ms.")
    expect(page.locator("tbody tr").last).to_contain_text("DB.S.T857")
    page.get_by_role("searchbox").fill("t99")
    expect(page.locator("tbody tr")).to_have_count(11)
    page.unroute_all(behavior="ignoreErrors")


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        args=["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
    )
    tab = browser.new_page(viewport={"width": 1280, "height": 720})
    expect.set_options(timeout=60_000)
    faults: list[str] = []
    tab.on("pageerror", lambda fault: faults.append(str(fault)))
    tab.on("dialog", lambda dialog: faults.append("a dialog"))
    tab.on("request", lambda request: None if request.url.startswith(console) else faults.append(request.url))
    tab.goto(console)
    for check in (
        tables_update_and_work_by_keyboard,
        the_cutover_has_a_checklist_a_timeline_and_a_clock,
        costs_come_from_the_views,
        a_thousand_tables_can_be_searched_and_sorted,
    ):
        check(tab)
        assert not faults, faults
    print("The console works in Chromium.")
