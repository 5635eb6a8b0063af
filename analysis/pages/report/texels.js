// The exact contents of the images through the frame, from the records of the replay's --values (docs/replay.md).
import { busy } from "../common.js";
import { after, before } from "./frame.js";

const TEXEL_BYTES = { rgba8: 4, float: 16, depth: 4, stencil: 4 };
const INTEGER_ARRAYS = { uint: Uint32Array, sint: Int32Array };

export async function inflate(base64) {
  const text = atob(base64), packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

class Texels {
  constructor(image, buffer) {
    const [columns, rows] = [image.width, image.height].map(side => Math.ceil(side / image.step));
    Object.assign(this, { image, columns, rows, size: TEXEL_BYTES[image.kind], records: [], applied: 0, at: 0 });
    this.bytes = new Uint8Array(buffer);
    while (this.at < this.bytes.length) this.records.push(this.readRecord());
    image.moments = this.records.map(record => record.moment);
  }

  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  // Also turns the differences within its runs into values, in place. `cause` is 0 for the event itself.
  readRecord() {
    const { bytes, size } = this, event = this.number(), cause = this.number();
    const record = { event, cause, moment: cause ? before(event) : after(event), offset: this.at, first: Infinity, end: 0, changed: 0 };
    this.runs(record, (start, length, at) => {
      for (let i = at + size, end = at + size * length; i < end; i++) bytes[i] += bytes[i - size];
      record.first = Math.min(record.first, start);
      record.end = start + length;
      record.changed += length;
    });
    return record;
  }

  // Calls visit(first texel, length, offset of its bytes) for each run, until that returns true.
  runs(record, visit) {
    this.at = record.offset;
    for (let end = 0, length; (length = this.number());) {
      const start = end + this.number();
      if (visit(start, length, this.at)) return;
      this.at += this.size * length;
      end = start + length;
    }
  }

  // How many records there are until the moment. With none, the contents are not known.
  countUntil(moment) {
    return this.records.findLastIndex(record => record.moment <= moment) + 1;
  }

  // What an event itself changed, if anything.
  recordOf(number) {
    return this.records.find(record => record.moment == after(number));
  }

  typed(bytes) {
    return this.image.kind == "rgba8" ? bytes : new (INTEGER_ARRAYS[this.image.integers] ?? Float32Array)(bytes.buffer);
  }

  // Every stored channel at the moment, until the next call; or null. Going on costs only the records between.
  contents(moment) {
    const count = this.countUntil(moment), { bytes, size } = this;
    if (!count) return null;
    this.whole ??= new Uint8Array(this.columns * this.rows * size);
    if (this.applied > count) {
      this.whole.fill(0);
      this.applied = 0;
    }
    const { whole } = this;
    while (this.applied < count)
      this.runs(this.records[this.applied++], (start, length, at) => {
        if (length > 16) whole.set(bytes.subarray(at, at + size * length), size * start);
        else for (let i = 0; i < size * length; i++) whole[size * start + i] = bytes[at + i];
      });
    return this.typed(whole);
  }

  // -1 for a pixel that is not stored.
  indexOf(x, y) {
    const { step } = this.image;
    return x % step || y % step ? -1 : y / step * this.columns + x / step;
  }

  // A pixel's channels, or null.
  value(x, y, moment) {
    const index = this.indexOf(x, y), contents = index < 0 ? null : this.contents(moment);
    const channels = this.size / contents?.BYTES_PER_ELEMENT;
    return contents && [...contents.subarray(channels * index, channels * (index + 1))];
  }

  // [{record, value}] for the pixel's first value and each later one.
  changes(x, y) {
    const index = this.indexOf(x, y), found = [];
    if (index < 0) return found;
    for (const record of this.records) {
      let texel = found.length ? null : new Uint8Array(this.size);
      if (record.first <= index && index < record.end)
        this.runs(record, (start, length, at) => {
          const offset = at + this.size * (index - start);
          if (start <= index && index < start + length) texel = this.bytes.slice(offset, offset + this.size);
          return index < start + length;
        });
      if (texel) found.push({ record, value: [...this.typed(texel)] });
    }
    return found;
  }
}

const unpacked = new Map(), unpacking = new Map();

// Undefined until the image is unpacked, and for one that has no data.
export const texelsOf = image => unpacked.get(image);

function unpack(image) {
  if (!unpacking.has(image))
    unpacking.set(image, inflate(image.data).then(buffer => unpacked.set(image, new Texels(image, buffer))));
  return unpacking.get(image);
}

// Whether texelsOf() has all of these that it ever will. If not, it calls `again` once it does.
export function areUnpacked(images, again) {
  const lacking = images.filter(image => image.data && !unpacked.has(image));
  if (lacking.length) busy(Promise.all(lacking.map(unpack)).then(() => again()));
  return !lacking.length;
}
