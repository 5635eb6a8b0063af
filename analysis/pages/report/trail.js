// Where a pixel comes from: its place in each image through the frame, and what changed it there.
//
// A place is `sure` if the pixel's value can come from it: through copies, or as another attachment of the same
// event. Any other image of the same size is looked at in the same place, which is where a draw that fills the screen
// usually reads it. playback_harness/inspect/touches.c follows a pixel by the same rules.
import { after, copies, drawnInputsOf, eventAt, events, picture, targetsOf } from "./frame.js";
import { texelsOf } from "./texels.js";
import { coversPixel } from "./wireframe.js";

const CAUSE_START = 1, CAUSE_OTHER = 5;
const sizeOf = image => `${image.width}x${image.height}`;
const isWithin = (image, { x, y }) => x >= 0 && y >= 0 && x < image.width && y < image.height;
// Between two targets of one event.
const moved = (place, from, to) => ({ ...place, y: place.y + (to.from_bottom ? to.height - from.height : 0) });
const rank = place => (place ? 1 + place.sure : 0);

// -1 if the copy does not write there.
function sourceAlong(copy, axis, pixel) {
  const [from0, from1, to0, to1] = [copy.from_box, copy.to_box].flatMap(box => [box[axis], box[axis + 2]]);
  const share = (pixel + 0.5 - to0) / (to1 - to0);
  return share > 0 && share < 1 ? Math.floor(from0 + (pixel + 0.5 - to0) * (from1 - from0) / (to1 - to0)) : -1;
}

export class Trail {
  // The pixel is {image, x, y, moment}.
  constructor(pixel) {
    // An image's places go back in time. Each holds up to its moment `until`, from that of the next.
    Object.assign(this, { pixel, places: new Map(), ofSize: new Map(), ofEvent: new Map(), followed: [] });
    this.put(pixel.image, { x: pixel.x, y: pixel.y, sure: true }, Infinity);
    const last = Math.min(events.length, eventAt(pixel.moment - 1));
    for (let number = events.length; number > last; number--)
      if (targetsOf(number).includes(pixel.image)) this.placeEvent(number);
    const left = copies.filter(copy => after(copy.event) <= pixel.moment - !copy.by_event);
    for (let number = last; number >= 0; number--) {
      while (left.at(-1)?.event >= number && !left.at(-1).by_event) this.follow(left.pop());
      this.placeEvent(number);
      while (left.at(-1)?.event >= number) this.follow(left.pop());
    }
  }

  earliest(image) {
    return this.places.get(image)?.at(-1);
  }

  put(image, { x, y, sure }, until) {
    if (!isWithin(image, { x, y })) return;
    if (!this.places.has(image)) this.places.set(image, []);
    const own = this.places.get(image);
    // What a pass resolves is first seen by a later event.
    own.push({ x, y, sure, until: own.length || sure ? until : this.pixel.moment });
    if (sure || !this.ofSize.has(sizeOf(image))) this.ofSize.set(sizeOf(image), { x, y, sure: false });
  }

  follow(copy) {
    const until = after(copy.event) - copy.by_event, { from, to } = copy;
    if (!this.earliest(to) && this.ofSize.has(sizeOf(to))) this.put(to, this.ofSize.get(sizeOf(to)), until);
    const place = this.earliest(to);
    const source = place && { x: sourceAlong(copy, 0, place.x), y: sourceAlong(copy, 1, place.y), sure: place.sure };
    if (!source || source.x < 0 || source.y < 0) return;
    this.followed.push({ copy, place, source });
    // What the copy replaced is still listed, but leads nowhere.
    this.places.get(to).push({ ...place, sure: false, until });
    if (source.sure || !this.earliest(from)) this.put(from, source, until);
  }

  // An event's targets are written at one place. `best` is that of the first.
  placeEvent(number) {
    const targets = targetsOf(number);
    let best = null;
    for (const image of targets) {
      const place = this.earliest(image) && moved(this.earliest(image), image, targets[0]);
      if (rank(place) > rank(best) && isWithin(targets[0], place)) best = place;
    }
    best ??= targets.length ? this.ofSize.get(sizeOf(targets[0])) : null;
    if (best) this.ofEvent.set(number, best);
    for (const image of targets)
      if (rank(this.earliest(image)) < rank(best)) this.put(image, moved(best, targets[0], image), after(number));
  }

  placeAt(image, moment) {
    return this.places.get(image)?.findLast(place => place.until >= moment);
  }

  // Where to mark the pixel in an image, if anywhere.
  markerIn(image, moment) {
    return this.placeAt(image, moment) ?? this.ofSize.get(sizeOf(image));
  }

  get images() {
    return [...this.places.keys()];
  }

  // In order: {event, cause, changes: [{image, place, value}], copies: [{copy, place, source}]}. The cause is that of a
  // record, or "copy" for a copy that no event makes. A draw that lies over the pixel and changes nothing has its
  // place as `covered`. All of `images`, and the meshes, must be unpacked.
  steps() {
    const steps = new Map();
    const stepAt = (order, event, cause) => {
      if (!steps.has(order)) steps.set(order, { event, cause, changes: [], copies: [] });
      return steps.get(order);
    };
    for (const change of this.images.flatMap(image => this.changesIn(image))) {
      const { record, cause } = change;
      stepAt(cause == CAUSE_START ? 0 : record.moment + cause / 10, record.event, cause).changes.push(change);
    }
    for (const followed of this.followed.filter(({ place }) => place.sure)) {
      const { event, by_event: byEvent, to } = followed.copy;
      const step = byEvent ? stepAt(after(event), event, 0)
        : to == picture ? stepAt(after(event + 1), event + 1, 0)
        : stepAt(after(event) + 0.5, event, "copy");
      step.copies.push(followed);
    }
    for (const image of this.images) {
      const number = this.hiddenSource(image, [...steps.values()]);
      if (number) stepAt(after(number), number, 0);
    }
    for (const [number, place] of this.ofEvent)
      if (!steps.has(after(number)) && coversPixel(number, place)) stepAt(after(number), number, 0).covered = place;
    for (const { event, changes } of steps.values()) {
      const attachments = targetsOf(event);
      changes.sort((a, b) => attachments.indexOf(a.image) - attachments.indexOf(b.image));
    }
    return [...steps].sort(([a], [b]) => a - b).map(([, step]) => step);
  }

  // Where a scene stands still, a draw that fills the screen writes what the frame before it left. So if no step shows
  // a way onward from the image, this is the last event that makes it from another.
  hiddenSource(image, steps) {
    const until = Math.min(this.pixel.moment, this.places.get(image).find(place => place.sure)?.until ?? 0);
    const leadsOn = ({ event, cause, changes, copies: own }) => own.some(({ copy }) => copy.to == image) ||
      (cause === 0 && after(event) <= until && changes.some(change => change.image == image) && drawnInputsOf(event).length);
    if (steps.some(leadsOn)) return 0;
    for (let number = Math.min(events.length, eventAt(until - 1)); number > 0; number--)
      if (targetsOf(number).includes(image) && drawnInputsOf(number).length) return number;
    return 0;
  }

  changesIn(image) {
    const pixels = new Map(this.places.get(image).map(place => [`${place.x},${place.y}`, place]));
    return [...pixels.values()].flatMap(({ x, y }) => (texelsOf(image)?.changes(x, y) ?? []).flatMap(({ record, value }, i) => {
      const place = this.placeAt(image, record.moment), cause = i && record.cause == CAUSE_START ? CAUSE_OTHER : record.cause;
      return place?.x == x && place.y == y ? [{ image, place, value, record, cause }] : [];
    }));
  }
}
