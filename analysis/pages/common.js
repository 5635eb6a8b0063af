// What every page uses: elements, units, and the link to what is shown.

export const $ = id => document.getElementById(id);

// Children that are not elements become text nodes, which is the only way in for text from a project.
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(className, action, ...children) {
  return Object.assign(make("button", className, ...children), { type: "button", onclick: action });
}

// The value of a colour of common.css in the present theme, for a canvas.
export const colour = name => getComputedStyle(document.documentElement).getPropertyValue(name);

// Whether a key's event belongs to a field that takes text.
export const isTyping = press => press.target.matches("input:not([type=checkbox], [type=radio], [type=range])");

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number == 1 ? "" : /s$/.test(noun) ? "es" : "s"}`;
}

// Three digits, in the largest unit that leaves one before the point.
export function time(microseconds) {
  const rounded = Number(microseconds.toPrecision(3));
  if (!rounded) return "0";
  const [size, unit] = [[1e6, "s"], [1e3, "ms"], [1, "µs"]].find(([least]) => rounded >= least) ?? [1e-3, "ns"];
  const value = rounded / size;
  return `${value.toFixed(value >= 100 || unit == "ns" ? 0 : value >= 10 ? 1 : 2)} ${unit}`;
}

// Marks the page as busy until the promise settles.
let waiting = 0;
export function busy(promise) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  return promise.finally(() => document.body.setAttribute("aria-busy", --waiting > 0));
}

// The link is the address's fragment, as in #event=7&pixel=3,4. Whoever wrote it may have put anything there.
export const readLink = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// Browsers refuse more than about 20 changes of address a second, and a held key makes more.
const LINK_PAUSE_MS = 80;
let nextLink = null, pausing = false;

function flushLink() {
  pausing = nextLink != null && nextLink != location.hash;
  if (pausing) {
    history.replaceState(null, "", nextLink || "#");
    busy(new Promise(resume => setTimeout(resume, LINK_PAUSE_MS)).then(flushLink));
  }
  nextLink = null;
}

// Fields that are null or undefined are left out.
export function writeLink(fields) {
  const text = new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null)).toString();
  nextLink = text && `#${text.replaceAll("%2C", ",")}`;
  if (!pausing) flushLink();
}

// Calls back when the user goes to another link within the page.
export function onLink(follow) {
  addEventListener("hashchange", () => {
    nextLink = null;
    follow(readLink());
  });
}
