// Everything from the projects enters the document through make() or textContent, and so stays text.
const SIGNS = { changed: "~", added: "+", removed: "\u2212", moved: "\u2195" };
const UNFOLDED = 3;
const byId = (id) => document.getElementById(id);
const unfolded = new Set();
let rows = [];
let chosen = null;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function place(site) {
  return site.file + (site.line ? ":" + site.line : "") + (site.event ? ", event " + site.event : "");
}

function showHead() {
  byId("summary").textContent = DATA.summary;
  byId("path-a").textContent = DATA.a;
  byId("path-b").textContent = DATA.b;
  byId("notes").append(...DATA.notes.map((note) => make("li", "", note.message)));
  const first = DATA.render?.first_event;
  if (first) {
    const sides = ["a", "b"].filter((side) => first[side]).map((side) => side.toUpperCase() + ": " + place(first[side]));
    byId("first").textContent = `The targets first differ after ${first.call} (${sides.join("; ")}).`;
  }
}

function wipe(percent) {
  byId("slider").value = percent;
  byId("before").style.clipPath = `inset(0 ${100 - byId("slider").value}% 0 0)`;
  byId("edge").style.left = byId("slider").value + "%";
}

function showPictures(pictures) {
  byId("pictures").hidden = false;
  for (const name of ["before", "after", "heat"]) byId(name).src = pictures[name];
  const count = pictures.differing_pixels;
  byId("pixels").textContent =
    (count ? `${count} pixels differ, by up to ${pictures.largest_difference} of 255` : "No pixel differs") +
    (DATA.render ? ", as replayed" : ", as captured; --render shows edits too");
  byId("slider").oninput = (event) => wipe(event.target.value);
  byId("wipe").onpointerdown = byId("wipe").onpointermove = (event) => {
    if (event.buttons) wipe((100 * event.offsetX) / byId("wipe").clientWidth);
  };
  wipe(50);
}

function source(change, side) {
  const site = change[side];
  const title = make("b", side, side.toUpperCase() + " ");
  if (!site) return make("div", "", title, make("small", "", "not there"));
  const lines = DATA.sources[side][site.file] ?? {};
  const code = make("pre", "");
  // A statement of C runs on to its semicolon.
  let within = false;
  for (let number = site.line - 5; number <= site.line + 12; number++) {
    if (!(number in lines)) continue;
    within ||= number === site.line;
    code.append(make("div", within ? "line-" + side : "", make("small", "", number), lines[number]));
    within &&= change.topic !== "shader" && !/[;{]$/.test(lines[number].replace(/^.*\)\{$/, ""));
  }
  return make("div", "", title, make("small", "", place(site)), code);
}

function patch(text) {
  const classes = { "-": "line-a", "+": "line-b" };
  return make("pre", "", ...text.trimEnd().split("\n").slice(0, 2000).map((line) => make("div", classes[line[0]] ?? "", line)));
}

function table(change) {
  const row = (tag, ...cells) => make("tr", "", ...cells.map((cell) => make(tag, "", ...[cell].flat())));
  const details = change.details.length ? change.details : [{ name: change.kind, ...change }];
  const name = (detail) => [detail.name, detail.summary ? make("div", "", make("small", "", detail.summary)) : ""];
  return make("table", "", row("th", "What", "In A", "In B"),
    ...details.map((detail) => row("td", name(detail), detail.before ?? "", detail.after ?? "")));
}

function choose(row) {
  chosen?.setAttribute("aria-selected", "false");
  chosen = row;
  byId("change").replaceChildren();
  if (!row) return;
  row.setAttribute("aria-selected", "true");
  const change = row.change;
  const text = change.details[0]?.patch;
  byId("change").append(make("h2", change.kind, make("b", "", change.kind + " "), change.what),
    text ? patch(text) : table(change), make("div", "sources", source(change, "a"), source(change, "b")));
}

function heading(change) {
  if (change.part !== "frame") return change.part === "setup" ? "initial state" : "reset";
  return (change.a ?? change.b)?.pass ?? "frame";
}

function option(className, change, ...children) {
  const row = make("div", className, ...children);
  row.setAttribute("role", "option");
  row.change = change;
  row.onclick = () => choose(row);
  rows.push(row);
  return row;
}

function foldRow(change) {
  const row = option("more", change, make("b", "", ""), `and ${DATA.groups[change.group] - 1} more like it`);
  row.onclick = () => {
    unfolded.add(change.group);
    showList(change);
  };
  return row;
}

function showList(keep) {
  const wanted = byId("filter").value.toLowerCase();
  const list = document.createDocumentFragment();
  const seen = new Set();
  let last = null;
  rows = [];
  for (const change of DATA.changes) {
    const folded = !wanted && DATA.groups[change.group] > UNFOLDED && !unfolded.has(change.group);
    const words = [change.kind, change.what, change.before, change.after, heading(change)].join(" ");
    if ((folded && seen.has(change.group)) || !words.toLowerCase().includes(wanted)) continue;
    seen.add(change.group);
    if (heading(change) !== last) list.append(make("h3", "", (last = heading(change))));
    const event = (change.a ?? change.b)?.event;
    list.append(option(change.kind, change, make("b", "", SIGNS[change.kind]),
      event ? make("small", "", `event ${event} `) : "", change.what));
    if (folded) list.append(foldRow(change));
  }
  const missing = Object.values(DATA.groups).reduce((sum, count) => sum + count, 0) - DATA.changes.length;
  if (missing) list.append(make("h3", "", `${missing} like changes are left off this page; --json has all`));
  byId("changes").replaceChildren(list);
  choose(rows.find((row) => row.change === keep) ?? rows[0]);
}

byId("changes").onkeydown = (event) => {
  const at = rows.indexOf(chosen);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
  if (event.key === "Enter") chosen?.click();
  if (!rows[next]) return;
  event.preventDefault();
  choose(rows[next]);
  chosen.scrollIntoView({ block: "nearest" });
};
byId("filter").oninput = () => showList(chosen?.change);

showHead();
if (DATA.pictures) showPictures(DATA.pictures);
document.querySelector("main").hidden = !DATA.changes.length;
showList();
