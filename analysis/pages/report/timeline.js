// The passes and events, each as wide as its GPU time. With no timers, every event is as wide as the next.
import { $, colour } from "../common.js";
import { freshPen, keepDrawn } from "./canvas.js";
import { events, passes } from "./frame.js";
import { choose, state, watch } from "./state.js";

const NAME_HEIGHT = 17, LEAST_WIDTH = 3;
const timed = events.some(event => event.gpu_us > 0), starts = [0];
for (const event of events) starts.push(starts.at(-1) + (timed ? event.gpu_us : 1));

function draw() {
  const canvas = $("timeline"), { clientWidth: width, clientHeight: height } = canvas, pen = freshPen(canvas);
  const x = boundary => starts[boundary] / starts.at(-1) * width, text = colour("--text");
  pen.font = "11px system-ui, sans-serif";
  passes.forEach((pass, index) => {
    const left = x(pass.first_event - 1), right = x(pass.last_event), hue = 210 + 67 * index;
    pen.fillStyle = `hsl(${hue} 45% 50% / 35%)`;
    pen.fillRect(left, 0, right - left, NAME_HEIGHT);
    pen.fillStyle = text;
    if (right - left > 20 && pen.measureText(pass.name).width + 8 < right - left) pen.fillText(pass.name, left + 4, 12);
    for (let i = pass.first_event - 1, from = left, bar = 0; i < pass.last_event; i++) {
      if (x(i + 1) - from < LEAST_WIDTH && i + 1 < pass.last_event) continue;
      pen.fillStyle = `hsl(${hue} 45% ${bar++ % 2 ? 48 : 58}%)`;
      pen.fillRect(from, NAME_HEIGHT + 1, x(i + 1) - from, height);
      from = x(i + 1);
    }
  });
  const from = x(state.event - 1);
  pen.fillStyle = text;
  if (events[state.event - 1]) pen.fillRect(Math.min(from, width - 2), NAME_HEIGHT + 1, Math.max(2, x(state.event) - from), height);
}

export function startTimeline() {
  $("timeline").onclick = click => {
    const at = click.offsetX / $("timeline").clientWidth * starts.at(-1);
    choose(starts.findIndex(start => start > at));
  };
  keepDrawn($("timeline"), draw);
  watch(["event"], draw);
}
