// A draw's primitives as they leave the vertex stages, from the file that the replay's --meshes writes.
import { busy } from "../common.js";
import { inflate } from "./texels.js";

const HEADER_BYTES = 32, MOST_PRIMITIVES = 100000;
let meshes = null, unpacking = null;

function readMeshes(buffer) {
  meshes = new Map();
  for (let at = 0; at < buffer.byteLength;) {
    const [event, corners, count, cutShort] = new Uint32Array(buffer, at, 4), drawn = Math.min(count, corners * MOST_PRIMITIVES);
    const viewport = new Float32Array(buffer, at + 16, 4), positions = new Float32Array(buffer, at + HEADER_BYTES, 4 * drawn);
    meshes.set(event, { corners, viewport, positions, all: new Float32Array(buffer, at + HEADER_BYTES, 4 * count), isWhole: !cutShort && drawn == count });
    at += HEADER_BYTES + 16 * count;
  }
}

// Null if the page has none for the event. Undefined until they are unpacked, and `again` is then called.
export function meshOf(number, again) {
  if (meshes || !DATA.meshes) return meshes?.get(number) ?? null;
  unpacking ??= inflate(DATA.meshes).then(readMeshes);
  busy(unpacking.then(() => again()));
}

// Whether the point of normalized device coordinates is within the triangle at `first`, by its weights in clip space.
// The page cannot tell how the driver rounds at an edge.
function triangleHolds(all, first, u, v) {
  const weight = corner => {
    const a = first + 4 * ((corner + 1) % 3), b = first + 4 * ((corner + 2) % 3);
    return (all[a] - u * all[a + 3]) * (all[b + 1] - v * all[b + 3]) - (all[a + 1] - v * all[a + 3]) * (all[b] - u * all[b + 3]);
  };
  const w0 = weight(0), w1 = weight(1), w2 = weight(2), total = w0 + w1 + w2;
  const mix = i => (w0 * all[first + i] + w1 * all[first + 4 + i] + w2 * all[first + 8 + i]) / total;
  return w0 / total >= 0 && w1 / total >= 0 && w2 / total >= 0 && Math.abs(mix(2)) <= mix(3);
}

// Whether a triangle of the event lies over the pixel's centre. The meshes must be unpacked.
export function coversPixel(number, pixel) {
  const mesh = meshes?.get(number);
  if (mesh?.corners != 3) return false;
  const [x, y, width, height] = mesh.viewport, u = 2 * (pixel.x + 0.5 - x) / width - 1, v = 2 * (pixel.y + 0.5 - y) / height - 1;
  if (Math.abs(u) > 1 || Math.abs(v) > 1) return false;
  for (let first = 0; first < mesh.all.length; first += 12) if (triangleHolds(mesh.all, first, u, v)) return true;
  return false;
}

// The part of an edge that lies within the viewport's four planes, and so before the eye: the X/W and Y/W of its ends.
function clipEdge(positions, a, b) {
  let enter = 0, leave = 1;
  for (let plane = 0; plane < 4; plane++) {
    const axis = plane >> 1, sign = plane & 1 ? -1 : 1;
    const from = positions[a + 3] + sign * positions[a + axis], to = positions[b + 3] + sign * positions[b + axis];
    if (!(from >= 0 || to >= 0)) return null;
    if (from < 0) enter = Math.max(enter, from / (from - to));
    if (to < 0) leave = Math.min(leave, from / (from - to));
  }
  const mix = (share, i) => positions[a + i] + share * (positions[b + i] - positions[a + i]);
  const ends = [mix(enter, 0) / mix(enter, 3), mix(enter, 1) / mix(enter, 3), mix(leave, 0) / mix(leave, 3), mix(leave, 1) / mix(leave, 3)];
  return enter <= leave && ends.every(Number.isFinite) ? ends : null;
}

// The target's top left corner is at `left`, `top`, and each of its pixels is `scale` wide.
export function drawWireframe(pen, { corners, viewport: [x, y, width, height], positions }, { left, top, scale }) {
  const screenX = unit => left + scale * (x + width * (unit + 1) / 2), screenY = unit => top + scale * (y + height * (unit + 1) / 2);
  pen.strokeStyle = "#ffe600";
  pen.lineWidth = 1;
  pen.beginPath();
  for (let first = 0, edges = 0; first + 4 * corners <= positions.length; first += 4 * corners)
    for (let i = 0; i < (corners == 3 ? 3 : 1); i++) {
      const ends = clipEdge(positions, first + 4 * i, first + 4 * ((i + 1) % corners));
      if (!ends) continue;
      if (corners == 1) pen.rect(screenX(ends[0]) - 1.5, screenY(ends[1]) - 1.5, 3, 3);
      pen.moveTo(screenX(ends[0]), screenY(ends[1]));
      pen.lineTo(screenX(ends[2]), screenY(ends[3]));
      // One long path takes far longer than its parts.
      if (++edges % 256 == 0) {
        pen.stroke();
        pen.beginPath();
      }
    }
  pen.stroke();
}
