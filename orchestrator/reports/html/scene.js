import { bar, write } from "./canvas.js";
import { changeAt, followsGap, isDrawable, sceneAround, stateAt } from "./film.js";
import { boundsOf, flattened, meetingPoint, outlineOf, seenAt } from "./geometry.js";
import { clamp, ticks } from "./numbers.js";
import { shortened, visible } from "./text.js";

const MOST_TRAILS = 24;
const TRAIL_CHANGES = 600;
const MOST_LABELS = 60;
/** For how many frames a contact that began is shown. */
const CONTACT_FRAMES = 12;

/** @typedef {Surface & {shot: Shot, camera: Camera, pixel(point: Point): Point}} Stage */
/** @typedef {ReturnType<typeof outlineOf>} Outline */
/** @typedef {{id: string, pose: Pose, tone: string, outline: Outline, bounds: Bounds}} Figure In pixels. */

/** @param {Stage} stage */
function drawGrid(stage) {
  const { width, height, camera, pixel, shot } = stage;
  const lines = (/** @type {number} */ middle, /** @type {number} */ pixels) =>
    ticks(middle - pixels / 2 / camera.scale, middle + pixels / 2 / camera.scale, 48 / camera.scale);
  const rows = lines(camera.centre[1], height);
  for (const y of rows) bar(stage, "grid", 0, Math.round(pixel([0, y])[1]), width, 1);
  for (const x of lines(camera.centre[0], width)) {
    const [left] = pixel([x, 0]);
    bar(stage, "grid", Math.round(left), 0, 1, height);
    if (left > 30 && left < width - 44) write(stage, String(x), [left + 4, height - 9], "dim", 44);
  }
  for (const y of rows) {
    const [, top] = pixel([0, y]);
    if (top > 32 && top < height - 20) write(stage, String(y * shot.plane.down), [6, top - 7], "dim", 60);
  }
  write(stage, "xyz"[shot.plane.across], [width - 13, height - 9], "text");
  write(stage, "xyz"[shot.plane.along], [6, 11], "text");
}

/** @param {Pose} pose */
function colourOfPose(pose) {
  return pose.sensor ? "sensor" : pose.body || "marker";
}

/** @param {Stage} stage @param {Figure} figure */
function drawFigure({ pen, colour, shot, pixel }, { id, pose, tone, outline: { points, radius } }) {
  const [[x, y], [endX, endY] = points[0]] = points;
  pen.beginPath();
  if (!pose.shape) {
    for (const [right, down] of [
      [0, -5],
      [5, 0],
      [0, 5],
      [-5, 0],
    ])
      pen.lineTo(x + right, y + down);
  } else if (pose.shape === "box") {
    for (const point of points) pen.lineTo(...point);
  } else {
    const angle = Math.atan2(endY - y, endX - x) + Math.PI / 2;
    pen.arc(x, y, radius, angle, angle + Math.PI);
    pen.arc(endX, endY, radius, angle + Math.PI, angle);
  }
  pen.closePath();
  if (pose.shape === "sphere") {
    const spoke = [0, 1, 2].map((axis) => (axis === shot.plane.across && pose.size ? pose.size[0] : 0));
    pen.moveTo(x, y);
    pen.lineTo(...pixel(seenAt(shot.plane, pose, spoke)));
  }
  const strength = pose.active === false ? 0.25 : 1;
  pen.fillStyle = pen.strokeStyle = colour(tone);
  pen.globalAlpha = strength * (pose.sensor ? 0.12 : 0.3);
  pen.fill();
  pen.globalAlpha = strength;
  pen.lineWidth = id === shot.object ? 3 : 1.5;
  pen.setLineDash(pose.sensor ? [5, 4] : []);
  pen.stroke();
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/**
 * Whether an object was put somewhere, as at a respawn, and did not travel there.
 * @param {Pose} from @param {Pose} to
 */
function isLeap(from, to) {
  const speed = Math.max(...[from, to].map(({ velocity = [] }) => Math.hypot(...velocity)));
  return Math.hypot(...to.position.map((at, axis) => at - from.position[axis])) > 2 + speed / 15;
}

/**
 * The way that an object came, and faintly the way that it will go.
 * @param {Stage} stage @param {string} id
 */
function drawTrail({ pen, colour, shot, pixel }, id) {
  const track = shot.film.objects.get(id);
  if (!track) return;
  const now = changeAt(track, shot.index);
  const [first, end] = sceneAround(shot.film, shot.index);
  const [past, future, leaps] = [new Path2D(), new Path2D(), new Path2D()];
  for (let i = Math.max(1, now - TRAIL_CHANGES); i < Math.min(track.states.length, now + TRAIL_CHANGES); i++) {
    const [from, to] = [track.states[i - 1], track.states[i]];
    if (!isDrawable(from) || !isDrawable(to) || followsGap(shot.film, track.indexes[i])) continue;
    if (track.indexes[i] <= first || track.indexes[i] >= end) continue;
    const leap = isLeap(from, to);
    if (leap && i > now) continue;
    const path = leap ? leaps : i <= now ? past : future;
    path.moveTo(...pixel(flattened(shot.plane, from.position)));
    path.lineTo(...pixel(flattened(shot.plane, to.position)));
  }
  pen.save();
  pen.strokeStyle = colour("dynamic");
  pen.lineWidth = 2;
  pen.stroke(past);
  pen.globalAlpha = 0.22;
  pen.stroke(future);
  pen.globalAlpha = 0.6;
  pen.lineWidth = 1;
  pen.setLineDash([2, 5]);
  pen.stroke(leaps);
  pen.restore();
}

/**
 * A trace has no point of contact, so each is drawn where the two bodies' bounds met.
 * @param {Stage} stage
 */
function drawContacts({ pen, colour, shot: { film, index, plane }, pixel }) {
  pen.strokeStyle = pen.fillStyle = colour("contact");
  pen.lineWidth = 2;
  for (let age = 0; age < CONTACT_FRAMES && age <= index - sceneAround(film, index)[0]; age++) {
    // The contacts of the frame in which a scene is loaded are still those of the scene before.
    if (index - age > 0 && index - age === sceneAround(film, index)[0]) break;
    for (const { a, b, begins } of film.frames[index - age].contacts || []) {
      const poses = [a, b].map((id) => stateAt(film.objects.get(id), index - age)).filter(isDrawable);
      if (!begins || poses.length < 2) continue;
      const [first, second] = poses.map((pose) => boundsOf(outlineOf(plane, pose)));
      const [x, y] = pixel(meetingPoint(first, second));
      pen.globalAlpha = 1 - age / CONTACT_FRAMES;
      pen.beginPath();
      pen.arc(x, y, 6 + age, 0, 2 * Math.PI);
      pen.stroke();
      pen.fillRect(x - 1.5, y - 1.5, 3, 3);
    }
    if (followsGap(film, index - age)) break;
  }
  pen.globalAlpha = 1;
}

/**
 * Names as many as have room: the chosen one, then bodies, and then markers.
 * @param {Stage} stage @param {Figure[]} figures
 */
function drawLabels(stage, figures) {
  const { pen, shot } = stage;
  /** @type {{x: number, y: number, width: number}[]} */
  const taken = [];
  // Among nothing but markers, a name on top of one would seem to be its own.
  for (const { bounds } of shot.film.bare ? figures : []) taken.push({ x: bounds.left - 3, y: bounds.top, width: 6 });
  const rank = (/** @type {Figure} */ { id, pose }) => (id === shot.object ? 0 : pose.shape ? 1 : 2);
  const ordered = [...figures].reverse().sort((a, b) => rank(a) - rank(b));
  const solids = figures.filter(({ pose }) => pose.body === "static" && !pose.sensor).map(({ bounds }) => bounds);
  for (const { id, pose, tone, bounds } of ordered.slice(0, MOST_LABELS)) {
    const text = shortened(id, 28);
    const { width } = pen.measureText(visible(text));
    const [left, right] = [Math.max(0, bounds.left), Math.min(stage.width, bounds.right)];
    const inside = pose.body === "static" && right - left > width + 8 && bounds.bottom - bounds.top > 14;
    const centred = (left + right - width) / 2;
    const x = pose.shape ? centred : clamp(centred, 24, stage.width - width);
    if (x < 24 || x + width > stage.width) continue;
    const onShape = inside ? (bounds.top + bounds.bottom) / 2 : bounds.top - 9;
    // Markers often share a place, so their names have several to choose from.
    const heights = pose.shape ? [onShape] : [14, -14, 27, -27].map((down) => bounds.top + down);
    const beside = taken.filter((other) => x < other.x + other.width + 4 && other.x < x + width + 4);
    // A marker's name on a floor would seem to be the floor's.
    const under = pose.shape || id === shot.object ? [] : solids.filter((b) => x < b.right && b.left < x + width);
    const free = heights
      .filter((height) => under.every(({ top, bottom }) => height < top - 4 || height > bottom + 4))
      .map((height) => clamp(height, 8, stage.height - 22))
      .filter((height) => beside.every((other) => Math.abs(other.y - height) >= 12));
    if (!free.length) continue;
    const [y] = free;
    taken.push({ x, y, width });
    write(stage, text, [x, y], tone === "dynamic" || id === shot.object ? "text" : "dim");
  }
}

/**
 * @param {Surface} surface @param {Shot} shot @param {Camera} camera
 * @returns {Figure[]} What is in sight, the topmost last.
 */
export function drawScene(surface, shot, camera) {
  const { width, height } = surface;
  const { centre, scale } = camera;
  /** @type {Stage["pixel"]} */
  const pixel = ([x, y]) => [(x - centre[0]) * scale + width / 2, (y - centre[1]) * scale + height / 2];
  const stage = { ...surface, shot, camera, pixel };
  /** @type {Figure[]} */
  const figures = [];
  const moving = new Set(shot.film.bare ? shot.film.movers : []);
  for (const [id, track] of shot.film.objects) {
    const pose = stateAt(track, shot.index);
    if (!isDrawable(pose)) continue;
    const { points, radius } = outlineOf(shot.plane, pose);
    const outline = { points: points.map(pixel), radius: radius * scale };
    const bounds = boundsOf(outline);
    if (bounds.right >= 0 && bounds.left <= width && bounds.bottom >= 0 && bounds.top <= height) {
      figures.push({ id, pose, tone: moving.has(id) ? "dynamic" : colourOfPose(pose), outline, bounds });
    }
  }
  const layers = ["static", "marker", "sensor", "kinematic", "dynamic"];
  figures.sort((a, b) => layers.indexOf(a.tone) - layers.indexOf(b.tone));

  drawGrid(stage);
  for (const figure of figures) drawFigure(stage, figure);
  for (const id of shot.object === undefined ? shot.film.movers.slice(0, MOST_TRAILS) : [shot.object])
    drawTrail(stage, id);
  drawContacts(stage);
  drawLabels(stage, figures);
  return figures;
}
