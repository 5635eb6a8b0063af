// Texels as colours for the screen. Nothing here touches the values that the page prints.

export const CHANNELS = ["rgb", "rgba", "r", "g", "b", "a"];
const NOT_A_NUMBER = [255, 0, 255];
export const hasColour = image => image.kind == "rgba8" || image.kind == "float";

// Where each of the screen's red, green and blue is taken from.
function sources(image, channels) {
  if (!hasColour(image)) return [0, 0, 0];
  return channels.length == 1 ? Array(3).fill("rgba".indexOf(channels)) : [0, 1, 2];
}

// The least and the greatest finite value that is shown. Depth leaves out 0 and 1, to which it is cleared.
export function fittedRange(image, contents, channels) {
  const stride = hasColour(image) ? 4 : 1, isDepth = image.kind == "depth";
  let low = Infinity, high = -Infinity;
  for (const channel of new Set(sources(image, channels)))
    for (let i = channel; i < contents.length; i += stride) {
      const value = contents[i];
      if (!Number.isFinite(value) || (isDepth && (value == 0 || value == 1))) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  return low < high ? [low, high] : [Math.min(0, low), Math.max(1, high)];
}

// The values that are shown as black and as white.
export function rangeOf(image, contents, look) {
  return look.range ?? (hasColour(image) ? [0, image.kind == "rgba8" ? 255 : 1] : fittedRange(image, contents, look.channels));
}

// An ImageData of every `skip`th stored texel of every `skip`th row.
export function shade({ image, columns, rows }, contents, channels, [low, high], skip = 1) {
  const shaded = new ImageData(Math.ceil(columns / skip), Math.ceil(rows / skip)), out = shaded.data;
  const stride = hasColour(image) ? 4 : 1, [red, green, blue] = sources(image, channels), scale = 255 / (high - low);
  const alphaScale = channels != "rgba" || stride == 1 ? 0 : image.kind == "rgba8" ? 1 : 255;
  for (let y = 0, to = 0; y < rows; y += skip)
    for (let x = 0; x < columns; x += skip, to += 4) {
      const at = stride * (y * columns + x), r = contents[at + red], g = contents[at + green], b = contents[at + blue];
      out[to] = (r - low) * scale;
      out[to + 1] = (g - low) * scale;
      out[to + 2] = (b - low) * scale;
      out[to + 3] = alphaScale ? contents[at + 3] * alphaScale : 255;
      if (Number.isNaN(r) || Number.isNaN(g) || Number.isNaN(b)) out.set(NOT_A_NUMBER, to);
    }
  return shaded;
}

// Tints what a record changed, and dims the rest. There may be no record.
export function markChanges({ data }, texels, record) {
  for (let i = 0; i < data.length; i++) data[i] = i % 4 == 3 ? 255 : data[i] >> 2;
  if (record)
    texels.runs(record, (start, length) => {
      for (let i = 4 * start; i < 4 * (start + length); i += 4) {
        data[i] += 160;
        data[i + 1] *= 2;
        data[i + 2] += 160;
      }
    });
}

export function paint(canvas, shaded) {
  Object.assign(canvas, { width: shaded.width, height: shaded.height }).getContext("2d").putImageData(shaded, 0, 0);
  return canvas;
}
