// The frame as DATA describes it: its events, what each one is given, and the images that they write and read.
//
// A moment is 2N for "as event N finds it", and 2N + 1 for "as event N left it".

export const before = number => 2 * number;
export const after = number => 2 * number + 1;
export const eventAt = moment => moment >> 1;

// The frame may give one name several sizes, and each is an image. They share the list `sizes`, and all but the first
// have their size in their `id`, which links use. An image gains `moments`, those of its records, as it is unpacked.
export const images = DATA.images;
const byId = new Map(), byObject = new Map();
for (const image of images) {
  image.sizes = byId.get(image.name)?.sizes ?? [];
  image.id = image.sizes.push(image) > 1 ? `${image.name}~${image.width}x${image.height}` : image.name;
  byId.set(image.id, image);
  if (!byObject.has(image.object)) byObject.set(image.object, []);
  byObject.get(image.object).push(image);
}
export const imageCalled = id => byId.get(id);
export const imagesOf = object => byObject.get(object) ?? [];
export const objects = [...byObject.keys()];
export const copies = DATA.copies.map(copy => ({ ...copy, from: images[copy.from], to: images[copy.to] }));
export const resources = new Map(DATA.resources.map(resource => [resource.name, resource]));

// What the frame presents is listed after its events, as if one more had written it.
export const picture = copies.at(-1)?.to.name == "picture" ? copies.at(-1).to : null;
export const passes = DATA.profile.passes;
export const events = DATA.profile.events;
export const present = picture && { event: events.length + 1, call: "The picture", gpu_us: 0 };
export const eventNumbered = number => (number == present?.event ? present : events[number - 1]);

export function targetsOf(number) {
  return number == present?.event ? [picture] : (DATA.targets[number - 1] ?? []).map(index => images[index]);
}

const { items = [], events: draws = [] } = DATA.draws ?? {};

// One of an event's uniforms, textures, attributes, shaders, state or missing. Equal entries are the same object.
export function listOf(number, key) {
  return (items[draws[number - 1]?.[key]] ?? []).map(index => items[index]);
}

export const verticesOf = number => items[draws[number - 1]?.vertices];

// The first event that writes each image, or after which a pass resolves into it.
const firstWrite = new Map();
for (let number = events.length; number > 0; number--) for (const image of targetsOf(number)) firstWrite.set(image, number);
for (const copy of copies) firstWrite.set(copy.to, Math.min(copy.event, firstWrite.get(copy.to) ?? Infinity));
export const isDrawn = (image, until = Infinity) => firstWrite.get(image) < until;

// Whether the image's name has this size when the event uses it. Images with several sizes must be unpacked.
function isCurrent(image, number) {
  const latest = ({ moments }) => moments?.findLast(moment => moment <= before(number)) ?? 0;
  return image.sizes.every(other => other == image || latest(other) <= latest(image));
}

// The image that a texture of an event's list begins with, if the page has it.
export function imageOfTexture({ name, level, layer }, number) {
  return imagesOf(name).find(image => image.level == (level ?? 0) && image.layer == (layer ?? 0) && isCurrent(image, number));
}

// Those of an event's textures that the frame has drawn by then.
export function drawnInputsOf(number) {
  const read = new Set(listOf(number, "textures").map(texture => imageOfTexture(texture, number)));
  return [...read].filter(image => isDrawn(image, number));
}

function uses(number, image) {
  return targetsOf(number).includes(image) ||
    (listOf(number, "textures").some(texture => texture.name == image.object) && isCurrent(image, number));
}

// The page holds an image only at the events that use it. This gives the moment that stands for the event's own: that
// of the last event to use the image, or else of the first.
export function momentOf(image, number, isBefore) {
  if (targetsOf(number).includes(image)) return isBefore ? before(number) : after(number);
  for (let earlier = number; earlier > 0; earlier--)
    if (uses(earlier, image)) return targetsOf(earlier).includes(image) ? after(earlier) : before(earlier);
  if (image == picture) return after(present.event);
  for (let later = number + 1; later <= events.length; later++)
    if (uses(later, image)) return before(later);
  return before(number);
}

export function describeMoment(moment) {
  const number = eventAt(moment);
  if (number == present?.event) return moment % 2 ? "as the frame presents it" : "as the frame ends";
  return `as event ${number} ${moment % 2 ? "left" : "finds"} it`;
}

// The command that writes an image's exact values, for where the page has none.
export function dumpCommand(image, moment) {
  const number = eventAt(moment), skips = moment % 2 == 0 && targetsOf(number).includes(image);
  const stop = number > events.length ? "" : ` --stop-at ${number}${skips ? ` --skip ${number}` : ""}`;
  return `build/replay${stop} --dump DIR`;
}

// The last stage comes first, since a row may have room for only one.
export const shaderNames = number => [...events[number - 1]?.shaders ?? []].reverse().join(" ");
