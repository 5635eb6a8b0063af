// The chosen change: its values, and its source in each project.
import { $, count, make } from "../common.js";
import { SIDES, companyWords, heading, place } from "./words.js";

const LINES_BEFORE = 5, LINES_AFTER = 12, MOST_PATCH_LINES = 2000;

function source(change, side) {
  const site = change[side];
  const title = make("b", side, `${side.toUpperCase()} `);
  if (!site) return make("div", "", title, make("span", "dim", "not there"));
  const lines = DATA.sources[side][site.file] ?? {};
  const code = make("pre", "");
  // A statement of C runs on to its semicolon.
  let within = false;
  for (let number = site.line - LINES_BEFORE; number <= site.line + LINES_AFTER; number++) {
    if (!(number in lines)) continue;
    within ||= number == site.line;
    code.append(make("div", within ? `line-${side}` : "", make("span", "dim", number), lines[number]));
    within &&= change.topic != "shader" && !/[;{]$/.test(lines[number].replace(/^.*\)\{$/, ""));
  }
  return make("div", "", title, make("span", "dim", place(site)), code.firstChild ? code : "");
}

function patch(text) {
  const classes = { "-": "line-a", "+": "line-b" };
  const lines = text.trimEnd().split("\n"), more = lines.length - MOST_PATCH_LINES;
  return make("pre", "", ...lines.slice(0, MOST_PATCH_LINES).map(line => make("div", classes[line[0]], line)),
    more > 0 ? make("div", "warning", `and ${count(more, "more line")}; --all prints them`) : "");
}

function table(change) {
  const row = (tag, ...cells) => make("tr", "", ...cells.map(cell => make(tag, "", ...[cell].flat())));
  const details = change.details.length ? change.details : [{ name: change.kind, ...change }];
  const name = detail => [detail.name, detail.summary ? make("div", "dim", detail.summary) : ""];
  return make("table", "", row("th", "What", "In A", "In B"),
    ...details.map(detail => row("td", name(detail), detail.before ?? "", detail.after ?? "")));
}

export function showChange(change) {
  if (!change) return $("change").replaceChildren();
  const first = change.details[0];
  const facts = [`Change ${change.number}`, heading(change), change.topic, companyWords(change), first?.patch && first.summary];
  $("change").replaceChildren(
    make("h2", change.kind, make("b", "", `${change.kind} `), change.what),
    make("p", "dim", facts.filter(Boolean).join(" · ")),
    first?.patch ? patch(first.patch) : table(change),
    make("div", "sources", ...SIDES.map(side => source(change, side))));
}
