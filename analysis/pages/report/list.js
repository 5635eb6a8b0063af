// The events by pass, with their filter. The list holds elements only for the rows in view.
import { $, make, time } from "../common.js";
import { events, listOf, passes, present, shaderNames, targetsOf } from "./frame.js";
import { choose, state, watch } from "./state.js";

const ROW_HEIGHT = 22;
const costliest = [...events].sort((a, b) => b.gpu_us - a.gpu_us), texts = new Map();
let rows = [], shown = [], costRank = -1;

function textOf(event) {
  if (!texts.has(event)) {
    const images = [...targetsOf(event.event), ...listOf(event.event, "textures")].map(image => image.name);
    texts.set(event, [event.event, event.call, event.pass, shaderNames(event.event), ...images].join(" ").toLowerCase());
  }
  return texts.get(event);
}

function applyFilter() {
  const words = $("filter").value.toLowerCase().split(/\s+/).filter(word => word);
  const matches = event => words.every(word => textOf(event).includes(word));
  rows = passes.flatMap(pass => {
    const within = events.slice(pass.first_event - 1, pass.last_event).filter(matches);
    return within.length ? [{ heading: pass, first: within[0] }, ...within] : [];
  });
  if (present && !words.length) rows.push(present);
  shown = rows.filter(row => !row.heading);
  $("rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  reveal();
}

function eventRow(event) {
  if (event == present) return make("div", "row pass", make("span", "name", event.call));
  const shaders = shaderNames(event.event);
  const row = make("div", "row", make("span", "number", event.event),
    make("span", "name", event.call, " ", make("span", "dim", shaders)), make("span", "time", time(event.gpu_us)));
  row.title = `${event.call} ${shaders}`;
  row.style.setProperty("--share", `${100 * event.gpu_us / (costliest[0].gpu_us || 1)}%`);
  return row;
}

function rowElement(row, index) {
  const { heading } = row;
  const element = heading ? make("div", "row pass", make("span", "name", heading.name), time(heading.gpu_us)) : eventRow(row);
  element.style.top = `${index * ROW_HEIGHT}px`;
  element.onclick = () => choose((row.first ?? row).event);
  element.setAttribute("role", heading ? "presentation" : "option");
  if (!heading) {
    element.id = `event-${row.event}`;
    element.setAttribute("aria-selected", row.event == state.event);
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
  const list = $("events"), top = rows.findIndex(row => row.event == state.event) * ROW_HEIGHT;
  if (top >= 0) list.scrollTop = Math.max(Math.min(list.scrollTop, top - ROW_HEIGHT), top + ROW_HEIGHT - list.clientHeight);
  list.setAttribute("aria-activedescendant", `event-${state.event}`);
  drawRows();
}

// These move among the events that the filter shows.

export function stepBy(distance) {
  const later = shown.findIndex(event => event.event >= state.event), here = later < 0 ? shown.length : later;
  const next = here + distance - (distance > 0 && shown[here]?.event != state.event);
  choose(shown[Math.max(0, Math.min(shown.length - 1, next))]?.event);
}

export function stepByPass(direction) {
  const firsts = rows.filter(row => row.heading || row == present).map(row => (row.first ?? row).event);
  choose(direction > 0 ? firsts.find(first => first > state.event) : firsts.findLast(first => first < state.event));
}

export function chooseShown() {
  if (!shown.some(event => event.event == state.event)) choose(shown[0]?.event);
}

// Goes on from the last event that it chose, whatever was looked at meanwhile.
export function stepByCost(direction) {
  costRank = Math.max(0, Math.min(costliest.length - 1, costRank + direction));
  choose(costliest[costRank]?.event);
}

export function startList() {
  $("events").onscroll = drawRows;
  $("filter").oninput = applyFilter;
  new ResizeObserver(reveal).observe($("events"));
  watch(["event"], reveal);
  applyFilter();
}
