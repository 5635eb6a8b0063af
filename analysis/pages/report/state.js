// What the page shows. Parts change it through update(), and each redraws itself when it hears of a change.
import { after, eventNumbered, isDrawn, momentOf, targetsOf } from "./frame.js";
import { Trail } from "./trail.js";

export const state = {
  event: 0,
  image: null,
  before: false, // a target is shown as the event finds it
  moment: 0, // of the image that is shown; it follows from those three
  trail: null, // of the chosen pixel
  mark: false,
  wire: false,
  tab: "inputs",
  lower: "source",
  // These are kept for each image or size, and are replaced whole so that their change is heard.
  looks: new Map(), // image: {channels, range}
  views: new Map(), // size: {scale, x, y}, with the point in the middle of the stage; none for a view that fits
};

const listeners = [];

// Calls `draw` after any of these keys has changed, or any at all if there are none.
export function watch(keys, draw) {
  listeners.push({ keys, draw });
}

export function update(changes, all = false) {
  const old = { ...state };
  Object.assign(state, changes);
  state.moment = state.image ? momentOf(state.image, state.event, state.before) : after(state.event);
  for (const { keys, draw } of listeners) if (all || !keys.length || keys.some(key => state[key] !== old[key])) draw();
}

// Stays on the same attachment where the event has it.
export function choose(number) {
  if (!eventNumbered(number)) return;
  const targets = targetsOf(number), stays = targets.includes(state.image) && targetsOf(state.event).includes(state.image);
  update({ event: number, image: stays ? state.image : targets[0] ?? null, before: stays && state.before });
}

export const isInside = (image, x, y) => x >= 0 && y >= 0 && x < image.width && y < image.height;

export function choosePixel(x, y) {
  const { image, moment } = state;
  update(image && isInside(image, x, y) ? { trail: new Trail({ image, x, y, moment }), lower: "pixel" } : { trail: null });
}

// The chosen pixel's place in the image that is shown, if it has one.
export function marker() {
  const { trail, image, moment } = state;
  return image && (trail?.pixel.image == image || isDrawn(image) || trail?.places.has(image)) ? trail?.markerIn(image, moment) : null;
}

// Shows an image that an event reads. If the frame has drawn it, the chosen pixel moves to the same part of it.
export function showInput(number, image) {
  const [target] = targetsOf(number), place = target && state.trail?.markerIn(target, after(number));
  const changes = { event: number, image, before: true };
  if (place && isDrawn(image, number)) {
    const copied = state.trail.followed.find(({ copy }) => copy.by_event && copy.event == number && copy.from == image);
    const { x, y } = copied?.source ?? {
      x: Math.floor((place.x + 0.5) * image.width / target.width),
      y: Math.floor((place.y + 0.5) * image.height / target.height),
    };
    changes.trail = new Trail({ image, x, y, moment: momentOf(image, number, true) });
  }
  update(changes);
}

// A texture's alpha matters, and a target's is often left at zero.
export const usualLook = image => ({ channels: isDrawn(image) || image.name == "picture" ? "rgb" : "rgba" });
export const lookOf = image => state.looks.get(image) ?? usualLook(image);

export function setLook(changes) {
  if (state.image) update({ looks: new Map(state.looks).set(state.image, { ...lookOf(state.image), ...changes }) });
}

export const viewKey = image => `${image.width}x${image.height}`;
export const viewOf = image => state.views.get(viewKey(image));

export function setView(view) {
  if (state.image) update({ views: new Map(state.views).set(viewKey(state.image), view) });
}
