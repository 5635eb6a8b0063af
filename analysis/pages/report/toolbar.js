// The controls around the image: which image, which of its channels and values, and which pixel.
import { $, button, make } from "../common.js";
import { imagesOf, objects, picture, targetsOf } from "./frame.js";
import { CHANNELS, fittedRange, hasColour } from "./shade.js";
import { zoom, zoomToFullSize } from "./stage.js";
import { choosePixel, isInside, lookOf, setLook, setView, state, update, watch } from "./state.js";
import { texelsOf } from "./texels.js";

function pressed(element, isPressed) {
  element.setAttribute("aria-pressed", isPressed);
  return element;
}

function drawTargets() {
  const targets = targetsOf(state.event);
  $("targets").replaceChildren(...targets.map(image =>
    pressed(button("", () => update({ image, before: state.before && targets.includes(state.image) }), image.name), image == state.image)));
  $("before").disabled = !targets.includes(state.image) || state.image == picture;
  $("before").checked = state.before && !$("before").disabled;
}

export function nextTarget() {
  const targets = targetsOf(state.event), at = targets.indexOf(state.image);
  if (targets.length) update({ image: targets[(at + 1) % targets.length], before: state.before && at >= 0 });
}

// An image's name without its variable: its level, layer and aspect.
function partName(image) {
  const words = image.id.slice(image.object.length).replace(/(level|layer)(\d+)/g, "$1 $2").split(/[.~]/).filter(word => word);
  return [...words.some(word => word.startsWith("level")) ? [] : ["level 0"], ...words].join(", ");
}

let listedObject;
function drawChoice() {
  const parts = imagesOf(state.image?.object);
  if (listedObject !== state.image?.object) $("part").replaceChildren(...parts.map(image => make("option", "", partName(image))));
  listedObject = state.image?.object;
  $("object").selectedIndex = objects.indexOf(listedObject);
  $("part").selectedIndex = parts.indexOf(state.image);
  $("part").disabled = parts.length < 2;
}

function drawLook() {
  const { image } = state;
  for (const element of $("channels").children) {
    element.disabled = !image || !hasColour(image);
    pressed(element, !element.disabled && element.value == lookOf(image).channels);
  }
  pressed($("fit-range"), !!image && !!lookOf(image).range);
  $("mark").checked = state.mark;
  $("wire").checked = state.wire;
}

function readRange() {
  const range = [$("low"), $("high")].map(field => (field.value.trim() ? Number(field.value) : NaN));
  if (range.every(Number.isFinite) && range[0] != range[1]) setLook({ range });
}

// Fits the range to the values, or goes back to the usual one.
function toggleRange() {
  const { image, moment } = state, contents = texelsOf(image)?.contents(moment);
  if (contents) setLook({ range: lookOf(image).range ? null : fittedRange(image, contents, lookOf(image).channels) });
}

function readPixel() {
  const [, x, y] = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec($("pixel").value)?.map(Number) ?? [];
  choosePixel(x, y);
  if (state.image && x >= 0 && !isInside(state.image, x, y)) $("value").append(make("span", "warning", "outside this image"));
}

export function startToolbar() {
  $("object").append(...objects.map(object => make("option", "", object)));
  $("channels").append(...CHANNELS.map(channels =>
    Object.assign(button("", () => setLook({ channels }), channels.toUpperCase()), { value: channels })));
  // A menu that kept the focus would take the keys.
  const show = image => {
    update({ image, before: false });
    $("events").focus({ preventScroll: true });
  };
  $("object").onchange = () => show(imagesOf(objects[$("object").selectedIndex])[0]);
  $("part").onchange = () => show(imagesOf(state.image.object)[$("part").selectedIndex]);
  for (const key of ["before", "mark", "wire"]) $(key).onchange = () => update({ [key]: $(key).checked });
  $("low").oninput = $("high").oninput = readRange;
  $("pixel").oninput = readPixel;
  for (const id of ["low", "high", "pixel"]) $(id).onfocus = () => $(id).select();
  $("fit-range").onclick = toggleRange;
  $("zoom-in").onclick = () => zoom(2);
  $("zoom-out").onclick = () => zoom(0.5);
  $("full-size").onclick = zoomToFullSize;
  $("fit").onclick = () => setView(null);
  watch(["event", "image", "before"], drawTargets);
  watch(["image"], drawChoice);
  watch(["image", "looks", "mark", "wire"], drawLook);
}
