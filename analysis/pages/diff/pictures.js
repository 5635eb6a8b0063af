// The two pictures under a divider, and the heat map with a mark around each region that differs.
import { $, button, count, make } from "../common.js";
import { boxWords } from "./words.js";

// In the pictures' pixels: what a zoom leaves around a region, on each side.
const MARGIN = 8;

// Places an element by fractions of its parent.
function setBox(element, ...fractions) {
  const [left, top, width, height] = fractions.map(fraction => `${100 * fraction}%`);
  Object.assign(element.style, { left, top, width, height });
}

function moveDivider(percent) {
  $("slider").value = percent;
  $("clip").style.clipPath = `inset(0 ${100 - $("slider").value}% 0 0)`;
  $("edge").style.left = `${$("slider").value}%`;
}

function startDivider() {
  const wipe = $("wipe");
  const follow = pointer => {
    const box = wipe.getBoundingClientRect();
    if (wipe.hasPointerCapture(pointer.pointerId)) moveDivider(100 * (pointer.clientX - box.left) / box.width);
  };
  wipe.onpointerdown = pointer => {
    if (pointer.button) return;
    pointer.preventDefault();
    wipe.setPointerCapture(pointer.pointerId);
    follow(pointer);
  };
  wipe.onpointermove = follow;
  $("slider").oninput = () => moveDivider($("slider").value);
  moveDivider(50);
}

// Brings the box to the middle of both frames, as large as fits.
function zoom([left, top, right, bottom], width, height) {
  const scale = Math.max(1, Math.min(width / (right - left + 1 + 2 * MARGIN), height / (bottom - top + 1 + 2 * MARGIN)));
  const start = middle => Math.min(0, Math.max(1 - scale, 0.5 - scale * middle));
  for (const layer of document.querySelectorAll(".layer"))
    setBox(layer, start((left + right + 1) / 2 / width), start((top + bottom + 1) / 2 / height), scale, scale);
  // Once each pixel has one of the screen's to itself, the coarse map would only blur it.
  $("coarse").hidden = $("marks").clientWidth >= width;
}

export function showPictures(pictures) {
  const { a, b, coarse, regions } = pictures;
  const width = Math.max(a.width, b.width), height = Math.max(a.height, b.height);
  $("pictures").hidden = false;
  $("pictures").style.setProperty("--aspect", width / height);
  for (const [name, size] of Object.entries({ before: a, after: b, heat: { width, height }, coarse })) {
    $(name).src = name == "coarse" ? coarse.image : pictures[name];
    setBox($(name), 0, 0, size.width / width, size.height / height);
  }
  startDivider();

  let zoomed = null;
  const show = region => {
    zoomed = region;
    zoom(region?.box ?? [0, 0, width - 1, height - 1], width, height);
    regions.forEach((each, index) => $("regions").children[index].setAttribute("aria-pressed", each == region));
  };
  for (const region of regions) {
    const [left, top, right, bottom] = region.box;
    const words = `${count(region.pixels, "pixel")} at ${boxWords(region.box)}`;
    const toggle = () => show(zoomed == region ? null : region);
    const mark = Object.assign(make("div", "mark"), { title: words, onclick: toggle });
    setBox(mark, left / width, top / height, (right - left + 1) / width, (bottom - top + 1) / height);
    $("marks").append(mark);
    $("regions").append(Object.assign(button("", toggle, words), { title: "Zoom in, or out again" }));
  }
  show(null);
  addEventListener("resize", () => show(zoomed));
}
