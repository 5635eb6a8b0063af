// Values as text, with nothing rounded away.
import { make } from "../common.js";

// The fewest digits that give the same float again.
export function exact(number) {
  if (Object.is(number, -0)) return "-0";
  if (Number.isSafeInteger(number) || Math.fround(number) !== number) return `${number}`;
  let digits = 1;
  while (Math.fround(number.toPrecision(digits)) != number) digits++;
  return `${Number(number.toPrecision(digits))}`;
}

// A texel's channels, after a sample of its colour if it has one.
export function texelElement(image, value) {
  const element = make("span", "texel", value.map(exact).join(", "));
  if (value.length > 1) {
    const swatch = make("i", "swatch"), scale = image.kind == "rgba8" ? 1 : 255;
    swatch.style.background = `rgb(${value.slice(0, 3).map(channel => Math.round(scale * channel) || 0)})`;
    element.prepend(swatch);
  }
  return element;
}
