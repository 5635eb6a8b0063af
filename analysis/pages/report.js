// The page of frame2c report. Its parts are in report/, and share report/state.js.
import { $, count, time } from "./common.js";
import { startDetails } from "./report/details.js";
import { events, images, passes } from "./report/frame.js";
import { startHistory } from "./report/history.js";
import { startKeys } from "./report/keys.js";
import { startLink } from "./report/link.js";
import { startList } from "./report/list.js";
import { startStage } from "./report/stage.js";
import { areUnpacked } from "./report/texels.js";
import { startTimeline } from "./report/timeline.js";
import { startToolbar } from "./report/toolbar.js";

$("title").textContent = document.title;
$("summary").textContent = `${count(events.length, "event")} in ${count(passes.length, "pass")} · ` +
  `${time(DATA.profile.frame.gpu_us)} a frame on ${DATA.profile.renderer}`;
if (DATA.warnings.length) {
  $("notes").textContent = count(DATA.warnings.length, "warning");
  $("notes").classList.add("warning");
}

function start() {
  if (!areUnpacked(images.filter(image => image.sizes.length > 1), start)) return;
  for (const part of [startList, startTimeline, startDetails, startStage, startToolbar, startHistory, startKeys, startLink]) part();
  $("events").focus({ preventScroll: true });
}

start();
