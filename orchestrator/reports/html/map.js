import { bar, surfaceOf, write } from "./canvas.js";
import { el, section } from "./dom.js";
import { PLANES, boundsOf, flattened, outlineOf } from "./geometry.js";
import { excerpt, placesIn } from "./source.js";
import { counted, grouped } from "./text.js";

const MAP_MARGIN = 24;
const MOST_NAMES = 40;
const MOST_STRETCHES = 200;

/**
 * From the side, unless the visits spread more in depth than in height.
 * @param {LevelMap} map
 */
function planeOfMap({ visits }) {
  const spread = (/** @type {number} */ axis) => new Set(visits.map((visit) => visit[axis])).size;
  return spread(2) > spread(1) ? PLANES[1] : PLANES[0];
}

/** @param {HTMLCanvasElement} canvas @param {LevelMap} map */
function drawMap(canvas, map) {
  const plane = planeOfMap(map);
  const bodies = Object.entries(map.objects)
    .filter(([, pose]) => pose.body && pose.position.every(Number.isFinite))
    .map(([id, pose]) => ({ id, pose, outline: outlineOf(plane, pose) }));
  const places = map.visits.map((visit) => flattened(plane, visit));
  const bounds = boundsOf({ points: places, radius: map.cellSize });
  for (const { outline } of bodies) boundsOf(outline, bounds);
  const [across, along] = [bounds.right - bounds.left, bounds.bottom - bounds.top];
  const scale = Math.min((canvas.clientWidth - 2 * MAP_MARGIN) / across, 420 / along);
  canvas.style.height = `${along * scale + 2 * MAP_MARGIN}px`;
  const surface = surfaceOf(canvas);
  const { pen, colour, width } = surface;
  const left = (width - across * scale) / 2;
  /** @param {Point} point @returns {Point} */
  const pixel = ([x, y]) => [left + (x - bounds.left) * scale, MAP_MARGIN + (y - bounds.top) * scale];

  const most = map.visits.reduce((sofar, visit) => Math.max(sofar, visit[3]), 1);
  const side = map.cellSize * scale;
  places.forEach((place, i) => {
    const [x, y] = pixel(place);
    pen.globalAlpha = 0.12 + (0.6 * Math.log(map.visits[i][3])) / Math.log(most + 1);
    bar(surface, "dynamic", x - side / 2, y - side / 2, side, side);
  });
  const unreached = new Set(map.unreached);
  for (const { id, pose, outline } of bodies) {
    pen.strokeStyle = pen.fillStyle = colour(unreached.has(id) ? "fail" : pose.sensor ? "sensor" : "static");
    pen.globalAlpha = pose.body === "dynamic" || pose.sensor ? 0.55 : 0.9;
    pen.lineWidth = Math.max(1, 2 * outline.radius * scale);
    pen.lineCap = "round";
    pen.beginPath();
    for (const point of [...outline.points, outline.points[0]]) pen.lineTo(...pixel(point));
    if (outline.radius > 0) pen.stroke();
    else pen.fill();
  }
  pen.globalAlpha = 1;
  for (const { id, outline } of bodies.filter((body) => unreached.has(body.id)).slice(0, MOST_NAMES)) {
    const own = boundsOf(outline);
    const [x, y] = pixel([own.left, own.top]);
    write(surface, id, [x, y - 8], "fail", 140);
  }
}

/**
 * Where a search has been in one scene, and what it never came near.
 * @param {LevelMap} map
 * @returns {View}
 */
export function mapView(map) {
  const { scene, visits, unreached } = map;
  if (visits.length === 0) return { node: section(scene, "map", el("p", "absent", "Nothing moved in this scene.")) };
  const canvas = el("canvas", { role: "img", "aria-label": `Where the search has been in ${scene}` });
  const more = unreached.length > MOST_NAMES ? ` and ${grouped(unreached.length - MOST_NAMES)} more` : "";
  const caption =
    `It visited ${counted(visits.length, "cell")}; the darker ones more often. ` +
    (unreached.length > 0
      ? `It never came near ${unreached.slice(0, MOST_NAMES).join(", ")}${more}.`
      : "It came near every body.");
  const node = section(scene, "map", el("div", "card", canvas, el("p", "foot caption", caption)));
  return { node, paint: () => drawMap(canvas, map) };
}

/**
 * The first line of each stretch of a script that never ran.
 * @param {Run} run
 */
function linesNeverRun({ coverage }) {
  const starts = coverage.flatMap(({ file, lines }) =>
    lines.filter(([, hits], i) => hits === 0 && (i === 0 || lines[i - 1][1] > 0)).map(([line]) => `${file}:${line}`),
  );
  const all = coverage.flatMap(({ lines }) => lines);
  const missed = all.filter(([, hits]) => hits === 0).length;
  const shown = starts.slice(0, MOST_STRETCHES).flatMap((start) => placesIn(start).slice(0, 1));
  return section(
    "Lines that never ran",
    "unreached",
    el("p", "", `${grouped(missed)} of ${counted(all.length, "line")} never ran.`),
    ...shown.map((place) => el("div", "", el("p", "caption", `${place.path}:${place.line}`), excerpt(place, 1))),
  );
}

/**
 * Every map of a search, and the code that it never reached.
 * @param {Run} run
 * @returns {View}
 */
export function exploredView(run) {
  const maps = run.maps.map(mapView);
  const node = el("div", "", ...maps.map((map) => map.node), linesNeverRun(run));
  return { node, paint: () => maps.forEach((map) => map.paint?.()) };
}
