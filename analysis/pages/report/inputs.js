// An event's textures, as it finds them, and its uniforms.
import { button, count, make } from "../common.js";
import { before, imageOfTexture, listOf, resources } from "./frame.js";
import { exact } from "./numbers.js";
import { paint, rangeOf, shade } from "./shade.js";
import { lookOf, showInput } from "./state.js";
import { areUnpacked, texelsOf } from "./texels.js";

const THUMBNAIL_SIDE = 128;

function drawThumbnail(canvas, image, number) {
  if (!areUnpacked([image], () => drawThumbnail(canvas, image, number))) return;
  const texels = texelsOf(image), contents = texels?.contents(before(number)), look = lookOf(image);
  if (!contents) return canvas.replaceWith(make("span", "absent", "not stored"));
  const skip = Math.ceil(Math.max(texels.columns, texels.rows) / THUMBNAIL_SIDE);
  paint(canvas, shade(texels, contents, look.channels, rangeOf(image, contents, look), skip));
}

// A draw can have hundreds of textures, so each is unpacked when it comes into view.
const thumbnails = new WeakMap(), sight = new IntersectionObserver(entries => {
  for (const { target } of entries.filter(entry => entry.isIntersecting)) {
    sight.unobserve(target);
    drawThumbnail(target, ...thumbnails.get(target));
  }
});

function thumbnail(image, number) {
  const canvas = Object.assign(make("canvas"), { width: 1, height: 1 });
  thumbnails.set(canvas, [image, number]);
  if (texelsOf(image)) queueMicrotask(() => drawThumbnail(canvas, image, number));
  else sight.observe(canvas);
  return Object.assign(button("thumbnail", () => showInput(number, image), canvas), { title: `Show ${image.name}` });
}

function textureElement(texture, number) {
  const image = imageOfTexture(texture, number), resource = resources.get(texture.name) ?? {}, { width, height } = image ?? resource;
  const span = (word, first, many) => (many > 1 ? `${word}s ${first}–${first + many - 1}` : first ? `${word} ${first}` : "");
  const lines = [
    width ? `${width}×${height} ${resource.format?.replace(/^(GL|VK_FORMAT)_/, "") ?? ""}` : resource.bytes && count(resource.bytes, "byte"),
    [span("level", texture.level, texture.levels), span("layer", texture.layer, texture.layers)].filter(text => text).join(", "),
    [texture.sampler, texture.binding].filter(text => text).join(", "),
  ];
  return make("figure", "", image ? thumbnail(image, number) : make("span", "thumbnail absent", resource.bytes ? "buffer" : "not stored"),
    make("figcaption", "", make("b", "", texture.name), ...lines.filter(line => line).map(line => make("div", "dim", line))));
}

export function textureElements(number) {
  sight.disconnect();
  return listOf(number, "textures").map(texture => textureElement(texture, number));
}

// A matrix's numbers come by column, and are shown by row. An array has a line, or a matrix, for each element.
function valueElements({ value, type, rows, columns, omitted }) {
  const size = rows ? rows * columns : Number(/vec(\d)/.exec(type)?.[1] ?? value.length), elements = [];
  for (let first = 0; first < value.length; first += size) {
    const numbers = value.slice(first, first + size).map(exact);
    if (!rows) {
      elements.push(make("div", "", numbers.join(", ")));
      continue;
    }
    const cells = row => Array.from({ length: columns }, (_, column) => make("td", "", numbers[column * rows + row] ?? ""));
    elements.push(make("table", "matrix", ...Array.from({ length: rows }, (_, row) => make("tr", "", ...cells(row)))));
  }
  return omitted ? [...elements, make("div", "dim", `and ${count(omitted, "more number")}`)] : elements;
}

// Gives a test of whether an entry of an event's list differs from those of the event before, if that has any.
export function changedSince(number, key) {
  const earlier = new Set(listOf(number - 1, key));
  return entry => earlier.size > 0 && !earlier.has(entry);
}

export function uniformElements(number) {
  const isChanged = changedSince(number, "uniforms");
  return listOf(number, "uniforms").map(uniform => make("div", isChanged(uniform) ? "uniform changed" : "uniform",
    Object.assign(make("div", "name", uniform.name, " ", make("span", "dim", uniform.type)), { title: uniform.source }),
    make("div", "value", ...valueElements(uniform))));
}
