// Elements, figures and charts. Text only ever becomes a text node, so no name can be taken for markup.

const SHAPES = new Set(["svg", "rect", "line", "text", "title"]);
const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function element(tag, attributes = {}, ...children) {
  const node = SHAPES.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat().filter(child => child != null && child !== false));
  return node;
}

export const count = number => (number == null ? "" : whole.format(number));
export const time = instant => (instant ? `${instant.slice(0, 10)} ${instant.slice(11, 19)}` : "");
export const section = (heading, ...children) => element("section", {}, element("h2", {}, heading), ...children);

export function duration(seconds) {
  if (seconds < 120) return `${seconds < 10 ? +seconds.toFixed(1) : Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** A state, verdict or outcome, in its colour. */
export function word(text = "") {
  const tone = /^(differs|refused|failed)$/.test(text) ? "bad"
    : /^(match.*|within-tolerance|ok|cut-over)$/.test(text) ? "good"
    : /^(not-checked|paused|awaiting-snapshot|pending|overridden)$/.test(text) ? "wary" : "";
  return element("span", { class: tone }, text);
}

/** A heading that starts with # is that of a column of numbers. */
export function grid(headings, rows, otherwise) {
  if (rows.length === 0) return element("p", { class: "faint" }, otherwise);
  const kind = column => ({ class: headings[column].startsWith("#") ? "number" : "" });
  return element("table", {},
    element("thead", {}, element("tr", {}, headings.map((text, i) => element("th", { scope: "col", ...kind(i) }, text.replace("#", ""))))),
    element("tbody", {}, rows.map(cells => element("tr", {}, cells.map((cell, i) => element("td", kind(i), cell))))));
}

/** Each point is a label and a value. */
export function bars(what, points, format) {
  const [left, width, top, height] = [52, 330, 8, 92];
  const most = Math.max(...points.map(([, value]) => value), 0);
  const step = width / points.length;
  return element("svg", { viewBox: "0 0 386 116", role: "img", "aria-label": `${what}: at most ${format(most)}` },
    [[top, most], [top + height, 0]].flatMap(([y, value]) => [
      element("line", { x1: left, x2: left + width, y1: y, y2: y }),
      element("text", { x: left - 5, y: y + 3, "text-anchor": "end" }, format(value))]),
    points.map(([label, value], i) => {
      const tall = value > 0 ? Math.max(1, (value / most) * height) : 0;
      return element("rect", { x: left + i * step, y: top + height - tall, width: step * 0.8, height: tall }, element("title", {}, `${label}: ${format(value)}`));
    }),
    element("text", { x: left, y: 113 }, points.at(0)?.[0]),
    element("text", { x: left + width, y: 113, "text-anchor": "end" }, points.at(-1)?.[0]));
}

/** Its first day is a Monday. Each colour has a mark of its own too. */
function calendar(days) {
  const bad = days.filter(day => day.differing).length;
  return element("svg", { viewBox: "0 0 386 116", role: "img", "aria-label": `Daily verdicts: ${bad} days with a difference` },
    days.flatMap((day, i) => {
      const [tone, mark] = day.differing ? ["bad", "✕"] : day.unchecked ? ["wary", "?"] : day.passed ? ["good", "✓"] : ["none", ""];
      const [x, y] = [28 + Math.floor(i / 7) * 35, 12 + (i % 7) * 15];
      return [
        i % 14 === 0 && element("text", { x, y: 8 }, day.day.slice(5)),
        i < 7 && i % 2 === 0 && element("text", { x: 0, y: y + 10 }, ["Mon", "Wed", "Fri", "Sun"][i / 2]),
        element("rect", { x, y, width: 33, height: 13, rx: 2, class: tone },
          element("title", {}, `${day.day}: ${day.passed} passed, ${day.differing} differing, ${day.unchecked} not checked`)),
        mark && element("text", { x: x + 16, y: y + 10, "text-anchor": "middle", class: "mark" }, mark)];
    }));
}

export function charts({ points, step_seconds: step, days }) {
  const series = value => points.map(point => [point.at.slice(11, 19), value(point)]);
  return element("div", { class: "row" },
    section("Lag, from a batch's cut to its arrival", bars("Lag", series(point => point.lag_millis / 1000), duration)),
    section(`Rows applied in each ${duration(step)}`, bars("Throughput", series(point => point.rows), compact.format)),
    section("Daily verdicts", calendar(days)));
}
