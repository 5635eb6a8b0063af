// The targets after each event, rebuilt from the runs of pixels that the replay's --changes wrote (docs/replay.md).
export class Targets {
  static async unpack(base64, shrink) {
    const text = atob(base64), packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Targets(new Uint8Array(await new Response(stream).arrayBuffer()), shrink);
  }

  constructor(bytes, shrink) {
    Object.assign(this, { bytes, shrink, at: 0, steps: new Map(), targets: new Map() });
    const decoder = new TextDecoder();
    while (this.at < bytes.length) {
      const event = this.number(), width = this.number(), height = this.number(), end = bytes.indexOf(0, this.at);
      const target = this.target(decoder.decode(bytes.subarray(this.at, end)), width, height);
      const step = { event, target, index: target.steps.length, offset: end + 1, changed: 0 };
      this.runs(step, (start, length) => { step.changed += length; });
      target.steps.push(step);
      this.steps.set(event, step);
    }
  }

  target(name, width, height) {
    const key = `${name} ${width} ${height}`, shrunk = side => Math.ceil(side / this.shrink);
    if (!this.targets.has(key))
      this.targets.set(key, { name, width, height, columns: shrunk(width), rows: shrunk(height), steps: [], applied: 0 });
    return this.targets.get(key);
  }

  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  // Calls visit(first pixel, length, offset of its bytes) for each run of the step.
  runs(step, visit) {
    this.at = step.offset;
    for (let end = 0, length; (length = this.number());) {
      const start = end + this.number();
      visit(start, length, this.at);
      this.at += 3 * length;
      end = start + length;
    }
  }

  // Going on from the last picture costs only the steps between; going back starts again.
  picture(step) {
    const { target } = step, { bytes } = this;
    if (!target.image || target.applied > step.index + 1) {
      target.image = new ImageData(target.columns, target.rows);
      new Uint32Array(target.image.data.buffer).fill(0xff000000);
      target.applied = 0;
    }
    const out = target.image.data;
    while (target.applied <= step.index)
      this.runs(target.steps[target.applied++], (start, length, at) => {
        for (let i = 4 * start, end = i + 4 * length, r = 0, g = 0, b = 0; i < end; i += 4) {
          out[i] = r = (r + bytes[at++]) & 255;
          out[i + 1] = g = (g + bytes[at++]) & 255;
          out[i + 2] = b = (b + bytes[at++]) & 255;
        }
      });
    return target.image;
  }

  // The same, with all that the step did not change dimmed.
  marked(step) {
    const plain = this.picture(step), out = new ImageData(plain.width, plain.height);
    for (let i = 0; i < out.data.length; i++) out.data[i] = i % 4 == 3 ? 255 : plain.data[i] >> 2;
    this.runs(step, (start, length) => {
      for (let i = 4 * start; i < 4 * (start + length); i += 4) {
        out.data[i] = 160 + (plain.data[i] >> 2);
        out.data[i + 1] = plain.data[i + 1] >> 1;
        out.data[i + 2] = 160 + (plain.data[i + 2] >> 2);
      }
    });
    return out;
  }

  // The last step before this event that wrote the image of this name.
  lastBefore(name, event) {
    for (const target of this.targets.values())
      if (target.name == name) return target.steps.filter(step => step.event < event).pop();
  }

  // The events that changed one pixel of a target, each with the colour that it left.
  history(target, x, y) {
    const pixel = Math.floor(y / this.shrink) * target.columns + Math.floor(x / this.shrink), found = [];
    for (const step of target.steps)
      this.runs(step, (start, length, at) => {
        if (pixel < start || pixel >= start + length) return;
        const colour = [0, 0, 0];
        for (let i = 0; i < 3 * (pixel - start + 1); i++) colour[i % 3] = (colour[i % 3] + this.bytes[at + i]) & 255;
        found.push({ event: step.event, colour });
      });
    return found;
  }
}
