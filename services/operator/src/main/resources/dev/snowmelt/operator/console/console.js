// Picks the page, and keeps it and the freeze clock up to date while the tab is in sight.

import { time } from "./drawing.js";
import { costs, cutover, get, table, tables } from "./views.js";

const POLL_MILLIS = 2000;
const PAGES = new Map(Object.entries({ tables, table, cutover, costs }));
const [main, error, clock] = ["main", "#error", "#clock"].map(selector => document.querySelector(selector));

let page;
let overview;
let receivedAt;

async function refresh() {
  try {
    overview = await get("overview");
    receivedAt = performance.now();
    document.title = `${overview.migration} · Snowmelt`;
    document.querySelector("#migration").textContent = overview.migration;
    document.querySelector("#read").textContent = `Read at ${time(overview.tables.at)}. Times are UTC.`;
    await page.update(overview);
    error.hidden = true;
  } catch (fault) {
    error.textContent = fault instanceof TypeError ? "Snowmelt does not answer, so this page is out of date. Start it again." : fault.message;
    error.hidden = false;
  }
}

/** It runs on from the server's time, so this machine's own clock does not matter. */
function tick() {
  const since = performance.now() - receivedAt;
  const minutes = millis => `${Math.floor(millis / 60000)}:${String(Math.floor(millis / 1000) % 60).padStart(2, "0")}`;
  clock.textContent = (overview?.waves ?? [])
    .filter(wave => wave.deadline || wave.phase === "repointing")
    .map(wave => `${wave.wave ?? "Source"} frozen for ${minutes(wave.frozen_millis + since)}`
      + (wave.deadline ? `, thaws in ${minutes(Math.max(0, Date.parse(wave.deadline) - Date.parse(overview.now) - since))}` : ""))
    .join(" · ");
}

function show() {
  const [name, argument = ""] = location.hash.slice(1).split("/");
  const known = PAGES.has(name) ? name : "tables";
  page = PAGES.get(known)(new URLSearchParams(`name=${argument}`).get("name"));
  main.replaceChildren(...page.root);
  document.querySelectorAll("nav a").forEach(link => (link.ariaCurrent = link.hash === `#${known}` ? "page" : null));
}

addEventListener("hashchange", () => {
  show();
  main.focus();
  refresh();
});
addEventListener("keydown", event => {
  const search = main.querySelector("input");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
setInterval(tick, 250);
show();
for (;;) {
  if (!document.hidden || !overview) await refresh();
  await new Promise(resolve => setTimeout(resolve, POLL_MILLIS));
}
