// Changes and pictures in words, which are the terminal's.
import { count } from "../common.js";

export const SIGNS = { changed: "~", added: "+", removed: "-", moved: ">" };
export const SIDES = ["a", "b"];

export function heading(change) {
  if (change.leftover) return "left by the frame before, in targets that this one draws into";
  if (change.part != "frame") return change.part == "setup" ? "initial state" : "reset";
  return (change.a ?? change.b)?.pass ?? "frame";
}

export function place(site) {
  return site.file + (site.line ? `:${site.line}` : "") + (site.event ? `, event ${site.event}` : "");
}

export const places = change =>
  SIDES.filter(side => change[side]).map(side => `${side.toUpperCase()}:${place(change[side])}`).join("; ");

export function eventWords(change) {
  const event = (change.a ?? change.b)?.event;
  return event ? `event ${event}: ` : "";
}

// What else came, went or moved with a call, and where to.
export function companyWords(change) {
  const words = change.calls > 1 ? [`with ${count(change.calls - 1, "more call")}`] : [];
  if (change.kind == "moved")
    words.push(change.b.event && change.b.event != change.a.event ? `moved to event ${change.b.event}` : "moved");
  return words.join(", ");
}

export function changeWords(change) {
  if (change.kind == "changed") {
    const subject = [change.call, change.object].filter(Boolean).join(" of ");
    const details = change.details.map(each => `${each.name}: ${each.summary ?? `${each.before} -> ${each.after}`}`);
    return subject + (change.object ? ", " : " ") + details.join("; ");
  }
  const lead = change.topic == "flow" ? `${change.what}: ` : change.object && change.call ? `${change.object}: ` : "";
  return [lead + (change.before ?? change.after), companyWords(change)].filter(Boolean).join(", ");
}

const span = (first, last) => first == last ? `${first}` : `${first}..${last}`;
export const boxWords = ([left, top, right, bottom]) => `x ${span(left, right)}, y ${span(top, bottom)}`;

export function pixelWords({ a, b, differing_pixels: differing, largest_difference: largest, box }, replayed) {
  const all = a.width * a.height;
  const words =
    a.width != b.width || a.height != b.height ? `A is ${a.width}x${a.height} and B is ${b.width}x${b.height}`
    : differing ? `${differing} of ${all} pixels differ, by up to ${largest} of 255, at ${boxWords(box)}`
    : all ? `all ${all} pixels are the same`
    : "neither shows one";
  return `Pictures: ${words} (${replayed ? "as replayed" : "as captured; --render shows edits too"})`;
}

export function firstEventWords(first) {
  const only = !first.a ? ", which only B has" : !first.b ? ", which only A has" : "";
  return `The targets first differ after event ${(first.a ?? first.b).event}${only}: ${first.call}` +
    `${first.target ? ` into ${first.target}` : ""} (${places(first)})`;
}
