// The image: its zoom and pan, the marker, the wireframe, and the values under the marker and the mouse.
import { $, colour, count, make } from "../common.js";
import { freshPen, keepDrawn } from "./canvas.js";
import { after, describeMoment, dumpCommand, eventAt, events, resources, targetsOf } from "./frame.js";
import { exact, texelElement } from "./numbers.js";
import { markChanges, paint, rangeOf, shade } from "./shade.js";
import { choosePixel, isInside, lookOf, marker, setView, state, viewOf, watch } from "./state.js";
import { areUnpacked, texelsOf } from "./texels.js";
import { drawWireframe, meshOf } from "./wireframe.js";

const MOST_SCALE = 128, CLICK_SLACK = 4, CHECKER = 8;
const canvas = $("target"), shaded = make("canvas");
let hasContents = false, mouse = null;

const isTarget = () => state.event <= events.length && targetsOf(state.event).includes(state.image);
const fittingScale = image => Math.min(canvas.clientWidth / image.width, canvas.clientHeight / image.height) || 1;

// Where the image's top left corner is on the canvas, and how wide each of its pixels.
function placement() {
  const { image } = state, view = viewOf(image) ?? { scale: fittingScale(image), x: image.width / 2, y: image.height / 2 };
  const scale = Math.min(view.scale, Math.max(MOST_SCALE, fittingScale(image)));
  return { scale, left: canvas.clientWidth / 2 - scale * view.x, top: canvas.clientHeight / 2 - scale * view.y };
}

// Some of the image always stays in view.
function place({ scale, left, top }) {
  const middle = (offset, side, most) => Math.max(0, Math.min(most, (side / 2 - offset) / scale));
  setView({ scale, x: middle(left, canvas.clientWidth, state.image.width), y: middle(top, canvas.clientHeight, state.image.height) });
}

function pixelUnder([x, y]) {
  const { scale, left, top } = placement();
  return [Math.floor((x - left) / scale), Math.floor((y - top) / scale)];
}

// The middle of a pixel, on the canvas.
function pointOf({ x, y }) {
  const { scale, left, top } = placement();
  return [left + scale * (x + 0.5), top + scale * (y + 0.5)];
}

// The point stays where it is. By default it is the marker, if that is in view, or else the middle.
export function zoom(factor, point) {
  if (!state.image) return;
  const { clientWidth: width, clientHeight: height } = canvas, marked = marker() && pointOf(marker());
  const [x, y] = point ?? (marked && isInside({ width, height }, ...marked) ? marked : [width / 2, height / 2]);
  const old = placement(), fitting = fittingScale(state.image);
  const scale = Math.max(Math.min(1, fitting), Math.min(old.scale * factor, Math.max(MOST_SCALE, fitting)));
  place({ scale, left: x - (x - old.left) * scale / old.scale, top: y - (y - old.top) * scale / old.scale });
}

export function zoomToFullSize() {
  if (state.image) zoom(1 / placement().scale);
}

function drawChecker(pen, box) {
  const tile = Object.assign(make("canvas"), { width: 2 * CHECKER, height: 2 * CHECKER }), own = tile.getContext("2d");
  for (let i = 0; i < 4; i++) {
    own.fillStyle = i % 3 ? "#666" : "#999";
    own.fillRect(i % 2 * CHECKER, (i >> 1) * CHECKER, CHECKER, CHECKER);
  }
  pen.fillStyle = pen.createPattern(tile, "repeat");
  pen.fillRect(...box);
}

function drawImage(pen, { scale, left, top }) {
  const { width, height, step } = state.image, size = scale * step;
  const span = (offset, side, most) => [Math.max(0, Math.floor(-offset / size)), Math.min(most, Math.ceil((side - offset) / size))];
  const [x0, x1] = span(left, canvas.clientWidth, shaded.width), [y0, y1] = span(top, canvas.clientHeight, shaded.height);
  if (x1 <= x0 || y1 <= y0) return;
  const box = [left + size * x0, top + size * y0, size * (x1 - x0), size * (y1 - y0)];
  pen.save();
  pen.rect(left, top, scale * width, scale * height);
  pen.clip();
  if (lookOf(state.image).channels == "rgba") drawChecker(pen, box);
  pen.imageSmoothingEnabled = size < 1;
  pen.drawImage(shaded, x0, y0, x1 - x0, y1 - y0, ...box);
  // Once single texels can be told apart, those that are not stored are left empty.
  if (step > 1 && scale >= 3) {
    pen.fillStyle = colour("--stage");
    for (let x = x0; x < x1; x++) pen.fillRect(left + size * x + scale, box[1], size - scale, box[3]);
    for (let y = y0; y < y1; y++) pen.fillRect(box[0], top + size * y + scale, box[2], size - scale);
  }
  pen.restore();
}

function drawMarker(scale) {
  const marked = marker(), side = Math.max(scale + 4, 9);
  $("marker").hidden = !marked;
  if (!marked) return;
  const [x, y] = pointOf(marked).map(middle => middle - side / 2);
  Object.assign($("marker").style, { left: `${x}px`, top: `${y}px`, width: `${side}px`, height: `${side}px` });
}

function drawMesh(pen, where) {
  const mesh = meshOf(state.event, drawStage), command = `frame2c info PROJECT --event ${state.event} --mesh FILE.obj --transformed`;
  if (mesh) drawWireframe(pen, mesh, where);
  if (mesh === null) return ["The page has no primitives of this event. Those of a draw: ", make("code", "", command)];
  return mesh?.isWhole === false ? ["These are its first primitives. All of them: ", make("code", "", command)] : [];
}

function whyEmpty() {
  const { image, moment } = state;
  if (!image) return [state.event ? "This event writes no image." : "The frame has no events."];
  if (image.data && !texelsOf(image)) return ["Unpacking…"];
  return [`${image.name} is not stored ${describeMoment(moment)}. If the driver lets it be read, this writes it: `,
    make("code", "", dumpCommand(image, moment))];
}

function drawStage() {
  const pen = freshPen(canvas), where = state.image && placement();
  if (hasContents) drawImage(pen, where);
  const wired = state.wire && isTarget() ? drawMesh(pen, where) : [];
  $("message").replaceChildren(...hasContents ? wired : whyEmpty());
  $("scale").textContent = where ? `${Math.round(100 * where.scale)}%` : "";
  drawMarker(where?.scale);
  drawValues();
}

function valueAt(x, y) {
  const { image, moment } = state, value = texelsOf(image)?.value(x, y, moment);
  if (value) return [texelElement(image, value)];
  return image.data && !texelsOf(image) ? [] : [make("span", "warning", "not stored: "), make("code", "", dumpCommand(image, moment))];
}

function drawValues() {
  const marked = marker(), under = mouse && state.image && pixelUnder(mouse);
  $("value").replaceChildren(...marked ? valueAt(marked.x, marked.y) : []);
  if (document.activeElement != $("pixel")) $("pixel").value = marked ? `${marked.x},${marked.y}` : "";
  $("hover").replaceChildren(...under && isInside(state.image, ...under) ? [`${under}  `, ...valueAt(...under)] : []);
}

function drawCaption(texels) {
  const { image, moment, event } = state;
  if (!image) return $("caption").replaceChildren();
  const format = resources.get(image.object)?.format?.replace(/^(GL|VK_FORMAT)_/, "") ?? "";
  const when = describeMoment(moment), parts = [`${image.name}, ${image.width}×${image.height} ${format}`.trim(), ", "];
  parts.push(eventAt(moment) == event ? when : make("span", "warning", `${when}, since this event does not use it`));
  if (texels && image.step == 1 && moment == after(event) && event <= events.length)
    parts.push(`: ${count(texels.recordOf(event)?.changed ?? 0, "pixel")} changed`);
  if (image.step > 1) parts.push(make("span", "warning", `; one texel in ${image.step}×${image.step} is stored`));
  $("caption").replaceChildren(...parts);
  $("caption").title = $("caption").textContent;
}

function drawContents() {
  const { image, moment, event } = state, texels = image && areUnpacked([image], drawContents) && texelsOf(image);
  const contents = texels && texels.contents(moment), look = image && lookOf(image);
  hasContents = !!contents;
  const range = hasContents ? rangeOf(image, contents, look) : [];
  if (hasContents) {
    const colours = shade(texels, contents, look.channels, range);
    if (state.mark && isTarget()) markChanges(colours, texels, texels.recordOf(event));
    paint(shaded, colours);
  }
  [$("low"), $("high")].forEach((field, i) => {
    if (field != document.activeElement) field.value = hasContents ? exact(range[i]) : "";
  });
  drawCaption(texels);
  drawStage();
}

// A press that hardly moves chooses a pixel, and any other pans.
function listen() {
  let press = null;
  const pointAt = event => [event.clientX - canvas.getBoundingClientRect().left, event.clientY - canvas.getBoundingClientRect().top];
  canvas.onpointerdown = down => {
    if (down.button || !state.image) return;
    press = { point: pointAt(down), from: placement(), pans: false };
    canvas.setPointerCapture(down.pointerId);
  };
  canvas.onpointermove = move => {
    mouse = pointAt(move);
    const [x, y] = press ? [mouse[0] - press.point[0], mouse[1] - press.point[1]] : [0, 0];
    if (press && state.image && (press.pans ||= Math.hypot(x, y) > CLICK_SLACK))
      place({ scale: press.from.scale, left: press.from.left + x, top: press.from.top + y });
    else drawValues();
  };
  canvas.onpointerup = () => {
    if (press && !press.pans && state.image) choosePixel(...pixelUnder(press.point));
    press = null;
  };
  canvas.onpointercancel = canvas.onpointerleave = () => {
    mouse = press = null;
    drawValues();
  };
  canvas.addEventListener("wheel", wheel => {
    wheel.preventDefault();
    zoom(2 ** (-wheel.deltaY / (wheel.deltaMode ? 8 : 240)), pointAt(wheel));
  }, { passive: false });
}

export function startStage() {
  listen();
  keepDrawn(canvas, drawStage);
  watch(["event", "image", "moment", "looks", "mark"], drawContents);
  watch(["views", "wire", "trail"], drawStage);
}
