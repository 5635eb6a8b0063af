// All that the page says of the chosen event in words. Only the tab that is open is made.
import { $, count, make, time } from "../common.js";
import { events, eventNumbered, listOf, verticesOf } from "./frame.js";
import { changedSince, textureElements, uniformElements } from "./inputs.js";
import { exact } from "./numbers.js";
import { state, update, watch } from "./state.js";

const LINES_BEFORE = 60, LINES_AFTER = 12;

const section = (title, elements) => [make("h3", "", title), ...elements.length ? elements : [make("p", "dim", "None")]];
const command = (words, text) => make("p", "dim", `${words}: `, make("code", "", text));

function table(id, heads, rows) {
  const row = (tag, cells) => make("tr", "", ...cells.map(cell => make(tag, "", cell)));
  return Object.assign(make("div", "wide", make("table", "", row("th", heads), ...rows.map(cells => row("td", cells)))), { id });
}

function inputsTab(number) {
  const textures = textureElements(number);
  return [...section("Textures", textures.length ? [make("div", "textures", ...textures)] : []), ...section("Uniforms", uniformElements(number))];
}

function verticesTab(number) {
  const attributes = listOf(number, "attributes"), vertices = verticesOf(number);
  const layout = attributes.map(({ name, location, format, buffer, offset, stride, per_instance: perInstance }) =>
    [name, location, `${format}${perInstance ? ", per instance" : ""}`, buffer, offset, stride].map(cell => cell ?? ""));
  const elements = section("Attributes", layout.length ? [table("attributes", ["name", "location", "format", "buffer", "offset", "stride"], layout)] : []);
  if (!vertices) return elements;
  const rows = vertices.rows.map(({ index, values }) => [index ?? "", ...values.map(value => value?.map(exact).join(", ") ?? "")]);
  elements.push(make("h3", "", `Vertices: ${rows.length < vertices.count ? `the first ${rows.length} of ` : ""}${vertices.count.toLocaleString("en")}`));
  if (rows.length) elements.push(table("vertices", ["index", ...attributes.map(attribute => attribute.name)], rows));
  return [...elements, command("More", `frame2c info PROJECT --event ${number} --mesh FILE.obj`)];
}

const closedStages = new Set();
function shaderElement({ stage, file }) {
  const lines = Object.hasOwn(DATA.shader_texts, file) ? DATA.shader_texts[file] : null;
  const details = make("details", "", make("summary", "", file ?? "", " ", make("span", "dim", stage)),
    make("pre", "", lines?.join("\n") ?? (file ? "Not text, or too long to show." : "It has no file in shaders/.")));
  details.open = !closedStages.has(stage);
  details.ontoggle = () => (details.open ? closedStages.delete(stage) : closedStages.add(stage));
  return details;
}

function stateTab(number) {
  const isChanged = changedSince(number, "state");
  const pairs = listOf(number, "state").flatMap(pair => [make("dt", "", pair[0]), make("dd", isChanged(pair) ? "changed" : "", pair[1])]);
  return section("State", pairs.length ? [make("dl", "", ...pairs)] : []);
}

const TABS = {
  inputs: inputsTab,
  vertices: verticesTab,
  shaders: number => section("Shaders", listOf(number, "shaders").map(shaderElement)),
  state: stateTab,
  notes: () => [
    ...section("The capture's warnings", DATA.warnings.map(warning => make("p", "warning", `${warning.message} [${warning.code}]`))),
    ...section("On the times", DATA.profile.notes.map(note => make("p", "", note.message))),
  ],
};

function drawDetails() {
  const missing = state.tab == "notes" ? [] : listOf(state.event, "missing").map(text => make("p", "warning", text));
  const hint = make("p", "dim", "Choose an event, or click a pixel to find the events that drew it.");
  $("details").replaceChildren(...missing, ...state.tab == "notes" || events[state.event - 1] ? TABS[state.tab](state.event) : [hint]);
}

function drawHeading() {
  const event = events[state.event - 1];
  $("event-title").replaceChildren(...event
    ? [`${event.event} ${event.call} `, make("span", "dim", `${event.file}:${event.line}`)] : [eventNumbered(state.event)?.call ?? ""]);
  const { gpu_us: gpu, gpu_spread_us: gpuSpread, cpu_us: cpu, cpu_spread_us: cpuSpread } = event ?? DATA.profile.frame;
  const counts = ["vertices", "primitives", "fragments", "compute_invocations"].filter(key => event?.[key])
    .map(key => `${key.replace("_", " ")} ${event[key].toLocaleString("en")}`);
  $("cost").replaceChildren(make("div", "", DATA.profile.runs > 1 ? `GPU ${time(gpu)} ± ${time(gpuSpread)}, CPU ${time(cpu)} ± ${time(cpuSpread)}`
    : `GPU ${time(gpu)}, CPU ${time(cpu)}, in one run`),
    make("div", "dim", event ? counts.join(", ") : `all ${count(events.length, "event")}`));
}

function drawSource() {
  const event = events[state.event - 1] ?? events.at(-1), panel = $("source");
  if (!event || panel.hidden) return;
  const lines = DATA.sources[event.file] ?? [], first = Math.max(0, event.line - LINES_BEFORE);
  const elements = lines.slice(first, event.line + LINES_AFTER).map((text, i) =>
    make("div", "", make("span", "dim", `${first + i + 1}`.padStart(5), "  "), text));
  const here = elements[event.line - 1 - first];
  here?.classList.toggle("here", event.event == state.event);
  panel.replaceChildren(...elements);
  panel.scrollTop = (here?.offsetTop ?? 0) - 0.7 * panel.clientHeight;
}

function drawTabs() {
  for (const key of ["tab", "lower"])
    for (const tab of $(key).querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", tab.value == state[key]);
      tab.onclick = () => update({ [key]: tab.value });
    }
  $("source").hidden = state.lower != "source";
  $("history").hidden = state.lower != "pixel";
}

export function startDetails() {
  watch(["tab", "lower"], drawTabs);
  watch(["event"], drawHeading);
  watch(["event", "tab"], drawDetails);
  watch(["event", "lower"], drawSource);
}
