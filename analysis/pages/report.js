// Text from the project only ever enters the page through text nodes.
import { busy } from "./common.js";
import { Targets } from "./report_targets.js";

const ROW_HEIGHT = 22, LINES_BEFORE = 60, LINES_AFTER = 12;
const { events, passes, frame, notes } = DATA.profile;
const resources = new Map(DATA.resources.map(resource => [resource.name, resource]));
const shadersOf = new Map(Object.entries(DATA.shaders_of));
const costliest = [...events].sort((a, b) => b.gpu_us - a.gpu_us);
const $ = id => document.getElementById(id);
let targets = null, chosen = null, rows = [], shown = [];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const time = us => us >= 1000 ? `${(us / 1000).toFixed(2)} ms` : `${us.toFixed(1)} µs`;
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number == 1 ? "" : /s$/.test(noun) ? "es" : "s"}`;
const passOf = event => passes.find(pass => pass.last_event >= event.event);

// The list holds elements only for the rows in view.

function applyFilter() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  const matches = event => {
    const text = `${event.event} ${event.call} ${event.pass} ${event.target}`.toLowerCase();
    return words.every(word => text.includes(word));
  };
  rows = passes.flatMap(pass => {
    const within = events.slice(pass.first_event - 1, pass.last_event).filter(matches);
    return within.length ? [{ heading: pass, first: within[0] }, ...within] : [];
  });
  shown = rows.filter(row => !row.heading);
  $("rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  drawRows();
}

function rowElement(row, index) {
  const { heading } = row, cost = (heading || row).gpu_us;
  const element = heading
    ? make("div", "row pass", make("span", "name", heading.name), time(cost))
    : make("div", "row", make("span", "number", row.event), make("span", "name", row.call), time(cost));
  element.style.top = `${index * ROW_HEIGHT}px`;
  element.onclick = () => choose(row.first || row);
  element.setAttribute("role", heading ? "presentation" : "option");
  if (!heading) {
    element.id = `event-${row.event}`;
    element.setAttribute("aria-selected", row == chosen);
    element.style.setProperty("--share", `${100 * cost / (costliest[0].gpu_us || 1)}%`);
  }
  return element;
}

function drawRows() {
  const list = $("events"), first = Math.floor(list.scrollTop / ROW_HEIGHT);
  const inView = rows.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 1);
  $("rows").replaceChildren(...inView.map((row, i) => rowElement(row, first + i)));
  if (!rows.length) $("rows").append(make("div", "row dim", "No events"));
}

function reveal() {
  const list = $("events"), top = rows.indexOf(chosen) * ROW_HEIGHT;
  if (top >= 0)
    list.scrollTop = Math.max(Math.min(list.scrollTop, top - ROW_HEIGHT), top + ROW_HEIGHT - list.clientHeight);
  list.setAttribute("aria-activedescendant", `event-${chosen.event}`);
  drawRows();
}

// The timeline. With no timers, every event is as wide as the next.

const timed = events.some(event => event.gpu_us > 0), starts = [0];
for (const event of events) starts.push(starts[starts.length - 1] + (timed ? event.gpu_us : 1));

function drawTimeline() {
  const canvas = $("timeline"), width = canvas.clientWidth, pen = canvas.getContext("2d");
  canvas.width = width * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  const x = boundary => starts[boundary] / starts[events.length] * width;
  passes.forEach((pass, index) => {
    const left = x(pass.first_event - 1), right = x(pass.last_event), hue = 210 + 67 * index;
    pen.fillStyle = `hsl(${hue} 35% 26%)`;
    pen.fillRect(left, 0, right - left, 17);
    pen.fillStyle = "#dde2ea";
    if (pen.measureText(pass.name).width + 8 < right - left) pen.fillText(pass.name, left + 4, 12);
    for (let i = pass.first_event - 1, from = left, bar = 0; i < pass.last_event; i++) {
      if (x(i + 1) - from < 3 && i + 1 < pass.last_event) continue;
      pen.fillStyle = `hsl(${hue} 45% ${bar++ % 2 ? 44 : 52}%)`;
      pen.fillRect(from, 18, x(i + 1) - from, 30);
      from = x(i + 1);
    }
  });
  pen.fillStyle = "#fff";
  if (chosen)
    pen.fillRect(Math.min(x(chosen.event - 1), width - 2), 18, Math.max(2, x(chosen.event) - x(chosen.event - 1)), 30);
}

// The chosen event.

function paint(canvas, image) {
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function drawTarget() {
  const step = targets?.steps.get(chosen.event);
  $("target").hidden = !step;
  if (!step) {
    $("target-note").textContent = targets ? "This event writes no image that can be read." : "Unpacking…";
    return;
  }
  const { name, width, height } = step.target;
  paint($("target"), $("mark").checked ? targets.marked(step) : targets.picture(step));
  const changed = step.index ? `${count(step.changed * DATA.shrink ** 2, "pixel")} changed` : "its first event";
  const scale = DATA.shrink > 1 ? `, sampled every ${DATA.shrink} pixels` : "";
  $("target-note").textContent = `${name}, ${width}×${height}: ${changed}${scale}`;
}

function drawHistory() {
  const target = targets?.steps.get(chosen.event)?.target, place = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec($("pixel").value);
  if (!target || !place) return $("history").replaceChildren();
  const [x, y] = [+place[1], +place[2]];
  if (x >= target.width || y >= target.height) return $("history").replaceChildren("That is outside this target.");
  const buttons = targets.history(target, x, y).slice(-500).map(({ event, colour }) => {
    const swatch = make("span", "swatch"), button = make("button", "", `event ${event}`, swatch, colour.join(", "));
    swatch.style.background = `rgb(${colour})`;
    button.onclick = () => choose(events[event - 1]);
    return button;
  });
  $("history").replaceChildren(...buttons.length ? buttons : ["It is black after every event."]);
}

function drawSource() {
  const lines = DATA.sources[chosen.file] || [], first = Math.max(0, chosen.line - LINES_BEFORE);
  $("source").replaceChildren(...lines.slice(first, chosen.line + LINES_AFTER).map((text, i) => make("div",
    first + i + 1 == chosen.line ? "here" : "", make("span", "dim", `${first + i + 1}`.padStart(5) + "  "), text)));
  $("source").scrollTop = ($("source").querySelector(".here")?.offsetTop ?? 0) - 0.7 * $("source").clientHeight;
}

function drawPairs(id, pairs) {
  $(id).replaceChildren(...pairs.flatMap(([key, value, mark]) => [make("dt", "", key), make("dd", mark, value)]));
}

function drawCost() {
  const pairs = [["GPU", `${time(chosen.gpu_us)} ± ${time(chosen.gpu_spread_us)}`],
                 ["CPU", `${time(chosen.cpu_us)} ± ${time(chosen.cpu_spread_us)}`]];
  for (const key of ["vertices", "primitives", "fragments", "compute_invocations"])
    if (chosen[key]) pairs.push([key.replace("_", " "), chosen[key].toLocaleString("en")]);
  drawPairs("cost", pairs);
}

// An image that the frame draws into is shown as this event finds it; any other, as the frame leaves it.
function textureElement(resource) {
  const step = targets?.lastBefore(resource.name, chosen.event);
  const picture = step ? paint(make("canvas"), targets.picture(step))
    : resource.thumbnail ? Object.assign(make("img"), { src: resource.thumbnail, alt: "" }) : "";
  const summary = `${resource.width}×${resource.height} ${resource.format.replace(/^(GL|VK_FORMAT)_/, "")}`;
  return make("figure", "", picture, make("figcaption", "", resource.name, make("div", "dim", summary)));
}

const openShaders = new Set();
function shaderElement(name) {
  const details = make("details", "", make("summary", "", name));
  const fill = () => details.children[1] ||
    details.append(make("pre", "", DATA.shader_texts[name]?.join("\n") ?? "Not text, or too long to show."));
  details.ontoggle = () => details.open ? (openShaders.add(name), fill()) : openShaders.delete(name);
  if ((details.open = openShaders.has(name))) fill();
  return details;
}

const changesByKey = new Map();
for (const [event, key, value] of DATA.state) {
  if (!changesByKey.has(key)) changesByKey.set(key, []);
  changesByKey.get(key).push({ event, value });
}

function valueAt(changes, event) {
  let low = 0;
  for (let high = changes.length; low < high;) {
    const middle = (low + high) >> 1;
    if (changes[middle].event <= event) low = middle + 1;
    else high = middle;
  }
  return changes[low - 1]?.value;
}

function drawState() {
  // Outside a pass, generated commands may be dispatches or traces.
  const inPass = valueAt(changesByKey.get("pass") ?? [], chosen.event);
  const either = chosen.call.includes("GeneratedCommands") && !inPass;
  const read = chosen.call.includes("Dispatch") ? "compute " : chosen.call.includes("TraceRays") ? "ray_tracing " : "graphics ";
  const unread = either ? ["graphics "] : ["graphics ", "compute ", "ray_tracing "].filter(point => point != read);
  const pairs = [...changesByKey].filter(([key]) => !unread.some(point => key.startsWith(point))).flatMap(([key, changes]) => {
    const value = valueAt(changes, chosen.event), changed = chosen.event > 1 && value != valueAt(changes, chosen.event - 1);
    return value ? [[key, value, changed ? "changed" : ""]] : [];
  });
  drawPairs("state", pairs);
  const words = [...new Set(pairs.flatMap(pair => pair[1].split(/[ ,:;]+/)))];
  const textures = words.map(word => resources.get(word)).filter(resource => resource?.width).map(textureElement);
  const shaders = [...new Set(words.flatMap(word => shadersOf.get(word) ?? []))].map(shaderElement);
  $("textures").replaceChildren(...textures.length ? textures : [make("span", "dim", "None")]);
  $("shaders").replaceChildren(...shaders.length ? shaders : [make("span", "dim", "None")]);
}

function choose(event) {
  if (!event) return;
  const newTarget = event.target != chosen?.target;
  chosen = event;
  $("event-title").replaceChildren(`${event.event}  ${event.call} `, make("span", "dim", `${event.file}:${event.line}`));
  for (const draw of [reveal, drawTimeline, drawTarget, drawSource, drawCost, drawState]) draw();
  if (newTarget) drawHistory();
}

// Input.

function stepBy(distance) {
  const later = shown.findIndex(event => event.event >= chosen.event), here = later < 0 ? shown.length : later;
  const next = here + distance - (distance > 0 && shown[here] != chosen);
  choose(shown[Math.max(0, Math.min(shown.length - 1, next))]);
}

const KEYS = {
  ArrowDown: () => stepBy(1), ArrowUp: () => stepBy(-1), j: () => stepBy(1), k: () => stepBy(-1),
  PageDown: () => stepBy(25), PageUp: () => stepBy(-25),
  Home: () => choose(shown[0]), End: () => choose(shown[shown.length - 1]),
  ArrowRight: () => choose(shown.find(event => event.event > passOf(chosen).last_event)),
  ArrowLeft: () => choose(rows.filter(row => row.first?.event < chosen.event).pop()?.first),
  c: () => choose(costliest[KEYS.last == "c" ? costliest.indexOf(chosen) + 1 : 0]),
  h: () => $("mark").click(),
  "/": () => $("filter").focus(),
};

function onKey(press) {
  const typing = press.target.matches("#filter, #pixel"), scrolling = press.target.closest("aside, pre");
  if (typing && ["Enter", "Escape"].includes(press.key)) {
    if (press.target.id == "filter" && !shown.includes(chosen)) choose(shown[0]);
    return press.target.id == "filter" ? $("events").focus() : press.key == "Escape" && press.target.blur();
  }
  const ours = typing ? ["ArrowDown", "ArrowUp"].includes(press.key) : !scrolling || press.key.length == 1;
  if (!ours || !KEYS[press.key] || press.ctrlKey || press.altKey || press.metaKey) return;
  press.preventDefault();
  KEYS[press.key]();
  KEYS.last = press.key;
}

function onTargetClick(click) {
  const canvas = $("target"), scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
  const x = Math.floor((click.offsetX - canvas.clientWidth / 2) / scale + canvas.width / 2);
  const y = Math.floor((click.offsetY - canvas.clientHeight / 2) / scale + canvas.height / 2);
  $("pixel").value = x < 0 || y < 0 ? "" : `${x * DATA.shrink},${y * DATA.shrink}`;
  drawHistory();
}

function listen() {
  addEventListener("keydown", onKey);
  addEventListener("resize", () => choose(chosen));
  $("events").onscroll = drawRows;
  $("filter").oninput = applyFilter;
  $("mark").onchange = drawTarget;
  $("pixel").oninput = drawHistory;
  $("target").onclick = onTargetClick;
  $("timeline").onclick = click => {
    const at = click.offsetX / $("timeline").clientWidth * starts[events.length];
    choose(events[starts.findIndex(start => start > at) - 1]);
  };
}

$("title").textContent = document.title;
$("summary").textContent = `${count(events.length, "event")} in ${count(passes.length, "pass")} · ` +
  `${time(frame.gpu_us)} a frame on ${DATA.profile.renderer}` +
  (DATA.warnings.length ? ` · ${count(DATA.warnings.length, "warning")}` : "");
$("notes").append(...DATA.warnings.map(warning => make("p", "warning", `${warning.message} [${warning.code}]`)),
                  ...notes.map(note => make("p", "", note.message)));
applyFilter();
if (events.length) listen();
choose(events[events.length - 1]);
$("events").focus();

busy(Targets.unpack(DATA.changes, DATA.shrink).then(unpacked => {
  targets = unpacked;
  choose(chosen);
}));
