// The address names what is shown, with only the fields that differ from the usual. docs/report.md lists them.
import { onLink, readLink, writeLink } from "../common.js";
import { after, before, eventAt, eventNumbered, events, imageCalled, momentOf, present, targetsOf } from "./frame.js";
import { CHANNELS } from "./shade.js";
import { isInside, lookOf, state, update, usualLook, viewKey, viewOf, watch } from "./state.js";
import { Trail } from "./trail.js";

const lastEvent = present?.event ?? events.length;
const unless = (value, usual) => (value == usual ? null : value);

// Null unless the text is that many numbers.
function numbers(text, count) {
  const all = (text ?? "").split(",").map(part => (part.trim() ? Number(part) : NaN));
  return all.length == count && all.every(Number.isFinite) ? all : null;
}

function pixelFields() {
  const pixel = state.trail?.pixel;
  return pixel && {
    pixel: `${pixel.x},${pixel.y}`,
    of: unless(pixel.image.id, state.image?.id),
    [pixel.moment % 2 ? "left" : "found"]: pixel.moment == state.moment ? null : eventAt(pixel.moment),
  };
}

function imageFields() {
  const { image } = state, look = image && lookOf(image), view = image && viewOf(image);
  return image && {
    image: unless(image.id, targetsOf(state.event)[0]?.id),
    before: state.before && targetsOf(state.event).includes(image) ? 1 : null,
    channels: unless(look.channels, usualLook(image).channels),
    range: look.range?.join(),
    zoom: view && [view.scale, view.x, view.y].map(number => Number(number.toFixed(4))).join(),
  };
}

function write() {
  writeLink({
    event: unless(state.event, present?.event), ...imageFields(), ...pixelFields(), tab: unless(state.tab, "inputs"),
    lower: unless(state.lower, state.trail ? "pixel" : "source"), mark: state.mark ? 1 : null, wire: state.wire ? 1 : null,
  });
}

function readTrail(link, shown, moment) {
  const image = link.of ? imageCalled(link.of) : shown, [x, y] = numbers(link.pixel, 2) ?? [];
  if (!image || !Number.isInteger(x) || !Number.isInteger(y) || !isInside(image, x, y)) return null;
  const [left, found] = [link.left, link.found].map(text => eventNumbered(Number(text))?.event);
  return new Trail({ image, x, y, moment: left ? after(left) : found ? before(found) : moment });
}

function follow(link) {
  const event = eventNumbered(Number(link.event))?.event ?? lastEvent, isBefore = link.before == "1";
  const image = imageCalled(link.image) ?? targetsOf(event)[0] ?? null, looks = new Map(), views = new Map();
  if (image) {
    const channels = CHANNELS.includes(link.channels) ? link.channels : usualLook(image).channels;
    looks.set(image, { channels, range: numbers(link.range, 2) });
    const [scale, x, y] = numbers(link.zoom, 3) ?? [];
    if (scale > 0) views.set(viewKey(image), { scale, x, y });
  }
  const trail = readTrail(link, image, image ? momentOf(image, event, isBefore) : after(event));
  const oneOf = (panel, name) => [...document.querySelectorAll(`#${panel} button`)].find(tab => tab.value == name)?.value;
  update({
    event, image, before: isBefore, looks, views, trail, mark: link.mark == "1", wire: link.wire == "1",
    tab: oneOf("tab", link.tab) ?? "inputs", lower: oneOf("lower", link.lower) ?? (trail ? "pixel" : "source"),
  }, true);
}

// Shows what the address names, so it comes after all that watches the state.
export function startLink() {
  watch([], write);
  onLink(follow);
  follow(readLink());
}
