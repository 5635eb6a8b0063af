// The keys work wherever the focus is, but in a field or a menu.
import { $, isTyping } from "../common.js";
import { stepByChange } from "./history.js";
import { chooseShown, stepBy, stepByCost, stepByPass } from "./list.js";
import { zoom, zoomToFullSize } from "./stage.js";
import { setView, update } from "./state.js";
import { nextTarget } from "./toolbar.js";

const PAGE = 25;
const KEYS = new Map(Object.entries({
  ArrowDown: () => stepBy(1), ArrowUp: () => stepBy(-1), j: () => stepBy(1), k: () => stepBy(-1),
  PageDown: () => stepBy(PAGE), PageUp: () => stepBy(-PAGE), Home: () => stepBy(-Infinity), End: () => stepBy(Infinity),
  ArrowRight: () => stepByPass(1), ArrowLeft: () => stepByPass(-1),
  c: () => stepByCost(1), C: () => stepByCost(-1),
  "]": () => stepByChange(1), "[": () => stepByChange(-1),
  t: nextTarget, b: () => $("before").click(), h: () => $("mark").click(), w: () => $("wire").click(),
  "+": () => zoom(2), "=": () => zoom(2), "-": () => zoom(0.5), 0: () => setView(null), 1: zoomToFullSize,
  Escape: () => update({ trail: null, lower: "source" }),
  "/": () => $("filter").focus(),
}));

function onKey(press) {
  const { key, target } = press, typing = isTyping(press);
  // AltGr, with which some layouts type a bracket, may come as Ctrl and Alt.
  const isShortcut = (press.ctrlKey || press.altKey || press.metaKey) && !press.getModifierState("AltGraph");
  if (isShortcut || target.matches("select")) return;
  if (typing && ["Enter", "Escape"].includes(key)) {
    if (target.id == "filter") chooseShown();
    $("events").focus({ preventScroll: true });
  } else if (KEYS.has(key) && (!typing || ["ArrowDown", "ArrowUp"].includes(key))) {
    press.preventDefault();
    KEYS.get(key)();
  }
}

export function startKeys() {
  addEventListener("keydown", onKey);
}
