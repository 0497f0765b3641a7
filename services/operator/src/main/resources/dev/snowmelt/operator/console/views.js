// The pages. Each gives its root and a function that brings it up to date, and keeps whatever can have the focus.

import { bars, charts, count, duration, element, grid, section, time, word } from "./drawing.js";

export async function get(what, name = "") {
  const reply = await fetch(`api/${what}?${encodeURIComponent(name)}`);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

const needsCare = line => line.troubled || line.verdict === "differs";
const COLUMNS = [
  ["Table", line => line.table],
  ["Phase", line => line.state, line => [word(line.state), element("span", { class: "faint" }, line.activity ? ` ${line.activity}` : line.troubled && line.state !== "refused" ? " ⚠" : "")]],
  ["Progress", line => line.progress, line => [element("progress", { value: line.progress, "aria-label": "Progress" })]],
  ["Rows", line => line.rows ?? -1, line => [count(line.rows)], "number"],
  ["Lag", line => line.lag_seconds, line => [duration(line.lag_seconds)], "number"],
  ["Verdict", line => line.verdict ?? "", line => [word(line.verdict)]],
  ["Proved at", line => line.verdict_at ?? "", line => [time(line.verdict_at)]],
];
const collator = new Intl.Collator("en", { numeric: true });

// Kept while another page is shown. Until a heading is chosen, what needs care comes first.
const choice = { search: "", column: -1, sign: 1 };

export function tables() {
  const [summary, shown, body] = [element("div"), element("span", { class: "faint", role: "status" }), element("tbody")];
  const search = element("input", { type: "search", value: choice.search, "aria-label": "Search", placeholder: "Search by name, phase or verdict ( / )" });
  const headings = COLUMNS.map(([title, , , kind], column) => {
    const button = element("button", {}, title);
    button.onclick = () => {
      Object.assign(choice, { column, sign: choice.column === column ? -choice.sign : 1 });
      list();
    };
    return element("th", { scope: "col", class: kind ?? "" }, button);
  });
  const rows = new Map();
  let lines = [];

  function row(line) {
    if (!rows.has(line.table)) {
      const link = element("a", { href: `#table/${encodeURIComponent(line.table)}` }, line.table);
      rows.set(line.table, { node: element("tr", {}, COLUMNS.map(([, , , kind], i) => element("td", { class: kind ?? "" }, i === 0 && link))) });
    }
    const known = rows.get(line.table);
    const text = JSON.stringify(line);
    if (known.text !== text) {
      known.text = text;
      COLUMNS.forEach(([, , cell], i) => cell && known.node.cells[i].replaceChildren(...cell(line)));
    }
    return known.node;
  }

  function list() {
    const words = choice.search.toLowerCase().split(/\s+/);
    const key = COLUMNS[choice.column]?.[1] ?? (line => -needsCare(line));
    const order = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
    const nodes = lines
      .filter(line => words.every(each => `${line.table} ${line.state} ${line.verdict ?? ""}`.toLowerCase().includes(each)))
      .sort((a, b) => choice.sign * order(key(a), key(b)))
      .map(row);
    if (nodes.length !== body.rows.length || nodes.some((node, i) => node !== body.rows[i])) {
      const focused = document.activeElement;
      body.replaceChildren(...nodes);
      focused.focus({ preventScroll: true });
    }
    headings.forEach((heading, i) => (heading.ariaSort = i !== choice.column ? null : choice.sign > 0 ? "ascending" : "descending"));
    shown.textContent = `${count(nodes.length)} of ${count(lines.length)}`;
  }

  search.oninput = () => {
    choice.search = search.value;
    list();
  };
  return {
    root: [summary, element("section", {}, search, shown, element("table", { class: "list" }, element("thead", {}, element("tr", {}, headings)), body))],
    update({ started, tables: { lines: latest, history, notes } }) {
      lines = latest;
      const tile = (title, value, tone = "") => element("section", {}, element("b", { class: value ? tone : "" }, count(value)), element("span", {}, title));
      const where = test => lines.filter(test).length;
      summary.replaceChildren(
        element("div", { class: "tiles" },
          tile("tables and checks", lines.length),
          tile("being copied", where(line => /waiting|snapshot/.test(line.state))),
          tile("proved equal", where(line => /^match|^within/.test(line.verdict)), "good"),
          tile("differ", where(line => line.verdict === "differs"), "bad"),
          tile("refused", where(line => line.state === "refused"), "bad"),
          tile("cut over", where(line => line.state === "cut-over"), "good")),
        started ? charts(history) : section("Not started", "Run `snowmelt start`."),
        notes.length > 0 ? section("Files and dead letters", notes.map(note => element("p", {}, note))) : "");
      list();
    },
  };
}

function differences(proof) {
  if (!proof) return [element("p", { class: "faint" }, "No verdict yet. Run `snowmelt reconcile`.")];
  const found = proof.differences;
  return [
    element("p", {}, word(proof.verdict), ` at batch ${proof.position}. `, proof.message),
    proof.waivers.map(waiver => element("p", { class: "wary" }, `Waived: ${waiver}`)),
    found && grid(["What differs", "#Rows"], [["missing", found.missing], ["extra", found.extra], ["changed", found.changed],
      ...Object.entries(found.columns).map(([column, rows]) => [`changed in ${column}`, rows])].map(([what, rows]) => [what, count(rows)])),
    found && element("p", { class: "faint" }, `Keys and values are in ${found.results.join(" and ")}. \`snowmelt reconcile --show\` prints samples.`)];
}

export function table(name) {
  const body = element("div");
  return {
    root: [element("h1", {}, name), body],
    async update() {
      const { report, columns, layout, batches, history } = await get("table", name);
      const compared = new Map(Object.entries(report.proof?.basis?.compared ?? {}));
      redraw(body, [report, batches, history], () => [
        element("section", {},
          element("p", {}, word(report.state), report.target && `, into ${report.target}: ${count(report.rows)} rows at batch ${report.position}. `, layout),
          report.message && element("p", { class: "bad" }, report.message)),
        section("Last verdict", ...differences(report.proof)),
        charts(history),
        section("Columns", grid(["Snowflake", "Type", "BigQuery", "Type", "Compared as", "Why"],
          columns.map(column => [column.source, column.source_type, column.name, column.type, compared.get(column.source), column.why]), "It has no plan yet.")),
        section("Latest batches", grid(["#Batch", "Kind", "Applied at", "#Added", "#Removed", "#Took"],
          batches.map(batch => [batch.batch, batch.snapshot ? "snapshot" : "changes", time(batch.at), count(batch.added), count(batch.removed), duration(batch.lag_millis / 1000)]), "None yet."))]);
    },
  };
}

/** What has not changed is left alone, so that a selection of its text lasts. */
function redraw(node, data, draw) {
  const text = JSON.stringify(data);
  if (node.drawn !== text) {
    node.drawn = text;
    node.replaceChildren(...draw());
  }
}

function wave(name) {
  const [state, checklist, timeline] = [element("div"), element("div", { "aria-live": "polite" }), element("div")];
  const button = element("button", {}, "Show the checklist");
  button.onclick = async () => {
    checklist.replaceChildren(element("p", { class: "faint" }, "Checking…"));
    checklist.replaceChildren(...await get("checklist", name).then(({ logged, lines }) => [
      element("p", { class: "faint" }, logged ? "As the freeze found it." : `As of ${time(new Date().toISOString())}.`),
      grid(["Line", "Outcome", "Evidence"], lines.map(line => [line.item, word(line.outcome), [line.evidence, line.override ?? line.remedy].join(" ")]), "The freeze has not begun.")],
    fault => [element("p", { class: "bad" }, fault.message)]));
  };
  return {
    root: element("div", {}, element("h1", {}, `Wave ${name}`), element("section", {}, state), element("div", { class: "row" },
      section("Checklist", button, element("span", { class: "faint" }, " Before a cutover, this asks both warehouses."), checklist), section("Timeline", timeline))),
    async update(report) {
      const facts = [
        ["Phase", report.phase],
        ["Frozen for", report.frozen_millis != null && duration(report.frozen_millis / 1000)],
        ["Thaws by itself at", time(report.deadline)],
        ["The rehearsal took", report.predicted_millis != null && duration(report.predicted_millis / 1000)],
        ["It turned round", report.reason],
        ["Failing", report.trouble],
        ["To repoint by hand", report.consumers?.join(", ")]].filter(([, value]) => value);
      redraw(state, facts, () => facts.map(([label, value]) => element("p", {}, element("span", { class: "faint" }, `${label}: `), element("b", {}, value))));
      const steps = await get("timeline", name);
      redraw(timeline, steps, () => [grid(["At", "Step"], steps.map(step => [time(step.at), step.detail ? `${step.what}: ${step.detail}` : step.what]).reverse(), "Nothing yet.")]);
    },
  };
}

export function cutover() {
  const [root, waves] = [element("div"), new Map()];
  return {
    root: [root],
    update: overview => Promise.all(overview.waves.map(report => {
      const name = report.wave ?? "default";
      if (!waves.has(name)) root.append(waves.set(name, wave(name)).get(name).root);
      return waves.get(name).update(report);
    })),
  };
}

function charges(title, all) {
  if (all.length === 0) return section(title, "Nothing has been billed yet. The export is some hours behind.");
  const money = new Intl.NumberFormat("en", { style: "currency", currency: all[0].currency }).format;
  const sums = key => [...Map.groupBy(all, key)].map(([label, some]) => [label, some.reduce((sum, charge) => sum + charge.cost, 0)]);
  return section(`${title}: ${money(sums(() => "")[0][1])} since ${all[0].day}`,
    bars("Cost a day", sums(charge => charge.day), money),
    grid(["For", "#Cost"], sums(charge => charge.item).sort((a, b) => b[1] - a[1]).map(([item, cost]) => [item, money(cost)])));
}

export function costs() {
  const root = element("div", { class: "row" });
  get("costs").then(
    ({ migration, platform }) => root.append(charges("This migration", migration), charges("All of BigQuery", platform)),
    fault => root.append(section("No costs to show", fault.message)));
  return { root: [element("h1", {}, "Costs in Google Cloud"), root], update() {} };
}
