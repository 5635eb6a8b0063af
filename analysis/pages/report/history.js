// The chosen pixel's history, oldest first.
import { $, button, count, make } from "../common.js";
import { after, describeMoment, drawnInputsOf, dumpCommand, eventNumbered, isDrawn, picture, present, shaderNames, targetsOf } from "./frame.js";
import { texelElement } from "./numbers.js";
import { showInput, state, update, watch } from "./state.js";
import { areUnpacked, texelsOf } from "./texels.js";
import { meshOf } from "./wireframe.js";

const MOST_ROWS = 200, MOST_INPUTS = 8;
const CAUSES = [null, "The frame's start", "The pass's clear", "A pass's resolve", "An upload", "A write that no event has as its target"];
let shown = { trail: null, steps: [], first: 0, rows: new Map() };

const isChosen = step => step.cause === 0 && step.event == state.event;

function title({ event, cause }) {
  if (cause == "copy") return [CAUSES[3], make("span", "dim", ` after event ${event}`)];
  if (cause) return [CAUSES[cause], make("span", "dim", cause == 1 ? "" : ` before event ${event}`)];
  if (event == present?.event) return [present.call];
  return [`${event} ${eventNumbered(event).call} `, make("span", "dim", shaderNames(event))];
}

// The place is given where it is not the chosen pixel's.
function changeElement({ image, place, value, record }) {
  const { x, y } = state.trail.pixel, where = place.x == x && place.y == y ? "" : ` ${place.x},${place.y}`;
  const element = button("change", click => {
    click.stopPropagation();
    update({ event: record.event, image, before: record.cause != 0 });
  }, make("span", "dim", `${image.name}${where} `), texelElement(image, value));
  Object.assign(element.dataset, { image: image.name, place: `${place.x},${place.y}` });
  return element;
}

// The images that the frame has drawn and this event reads, each of which the pixel can be followed into.
function inputElements({ event, cause, copies }) {
  const drawn = cause === 0 && !copies.length ? drawnInputsOf(event).slice(0, MOST_INPUTS) : [];
  return drawn.map(image => button("input", click => {
    click.stopPropagation();
    showInput(event, image);
  }, `reads ${image.name}`));
}

function stepElement(step) {
  const { event, cause, changes, copies, covered } = step;
  const sources = copies.map(({ copy, source }) => make("span", "source dim", `from ${copy.from.name} ${source.x},${source.y}`));
  const unchanged = changes.length || copies.length ? [] : [make("span", "dim", covered ? "covers it, and changes nothing" : "changes nothing here")];
  const row = make("div", "step", make("div", "cause", ...title(step)),
    make("div", "changes", ...changes.map(changeElement), ...sources, ...unchanged, ...inputElements(step)));
  row.classList.toggle("covers", !!covered);
  row.classList.toggle("sure", covered ? covered.sure : !changes.length || copies.length > 0 || changes.some(change => change.place.sure));
  Object.assign(row.dataset, { event, cause });
  row.onclick = () => {
    const { image, record } = changes.find(change => change.image == state.image) ?? changes[0] ?? {};
    update({ event: record?.event ?? event, image: image ?? targetsOf(event)[0] ?? null, before: !!record?.cause });
  };
  return row;
}

function footer({ pixel, images, places }) {
  const isStored = (image, { x, y }) => texelsOf(image)?.indexOf(x, y) >= 0;
  const { image, x, y, moment } = pixel, target = image == picture ? "" : ` --target ${image.name}`;
  const unread = images.filter(other => !places.get(other).every(place => isStored(other, place))).map(other => other.name);
  const notes = [], hasGuesses = [...shown.rows.values()].some(row => !row.matches(".sure"));
  if (!isStored(image, pixel))
    notes.push(make("p", "warning", "This pixel is not stored. ", make("code", "", dumpCommand(image, moment)), " writes it."));
  else if (unread.length) notes.push(make("p", "warning", `Not stored, and so not listed: ${unread.join(", ")}.`));
  if (isDrawn(image))
    notes.push(make("p", "dim", hasGuesses ? "Rows without a bar are the same place in other images. " : "",
      "Every event that covers it, and why a fragment was rejected: ", make("code", "", `frame2c info PROJECT --pixel ${x},${y}${target}`)));
  return notes;
}

function drawRows(first) {
  const { trail, steps } = shown, last = Math.min(steps.length, first + MOST_ROWS);
  const more = (number, word, to) => (number ? [button("more", () => drawRows(to), `${count(number, "row")} ${word}`)] : []);
  Object.assign(shown, { first, rows: new Map(steps.slice(first, last).map(step => [step, stepElement(step)])) });
  $("history").replaceChildren(...more(first, "earlier", Math.max(0, first - MOST_ROWS)), ...shown.rows.values(),
    ...more(steps.length - last, "later", last), ...footer(trail));
  markChosen();
}

function markChosen() {
  for (const [step, row] of shown.rows) row.setAttribute("aria-current", isChosen(step));
}

// Scrolls to the last change until the moment, unless it is in view.
function reveal(moment) {
  const index = shown.steps.findLastIndex(step => after(step.event) <= moment), step = shown.steps[Math.max(0, index)];
  if (!shown.rows.has(step)) drawRows(Math.max(0, Math.min(index - MOST_ROWS / 2, shown.steps.length - MOST_ROWS)));
  const row = shown.rows.get(step), panel = $("history");
  if (row) panel.scrollTop = Math.min(row.offsetTop, Math.max(panel.scrollTop, row.offsetTop + row.offsetHeight - panel.clientHeight));
}

function draw() {
  const { trail } = state, pixel = trail?.pixel;
  $("history-of").textContent = pixel && state.lower == "pixel" ? `${pixel.x},${pixel.y} of ${pixel.image.name}, ${describeMoment(pixel.moment)}` : "";
  if (!trail || !areUnpacked(trail.images, draw) || meshOf(0, draw) === undefined) {
    shown = { trail: null, steps: [], first: 0, rows: new Map() };
    return $("history").replaceChildren(make("p", "dim", trail ? "Unpacking…" : "Click a pixel, or type its place."));
  }
  const isNew = shown.trail != trail;
  if (isNew) shown = { trail, steps: trail.steps(), first: 0, rows: new Map() };
  reveal(isNew && state.image == pixel.image ? state.moment : after(state.event));
  markChosen();
}

// Chooses the event before or after this one that changed the pixel.
export function stepByChange(direction) {
  const own = shown.steps.filter(step => step.cause === 0 && !step.covered);
  const step = direction > 0 ? own.find(({ event }) => event > state.event) : own.findLast(({ event }) => event < state.event);
  if (step) stepElement(step).onclick();
}

export function startHistory() {
  watch(["trail", "event", "lower"], draw);
}
