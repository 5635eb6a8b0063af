// Canvases that fill their box, at the screen's own resolution.

// Clears the canvas. The pen's unit is the CSS pixel.
export function freshPen(canvas) {
  const pen = canvas.getContext("2d");
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

// Calls `draw` when the box or the theme changes.
export function keepDrawn(canvas, draw) {
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}
