import { FRAMINGS, cameraFor } from "./camera.js";
import { onDrag, onZoom, surfaceOf } from "./canvas.js";
import { button, choices, dispatchKey, el } from "./dom.js";
import { PLANES } from "./geometry.js";
import { clamp } from "./numbers.js";
import { drawScene } from "./scene.js";
import { shortened, visible } from "./text.js";
import { drawWidgets } from "./widgets.js";

/** The buttons lie over this much of the top. */
const TOOLS_HEIGHT = 28;

/**
 * The scene, and the ways to look at it.
 * @param {Shot} shot @param {() => void} changed Call `paint` in turn.
 */
export function viewport(shot, changed) {
  const canvas = el("canvas", { class: "scene", role: "img", tabindex: 0 });
  const planeNames = PLANES.map(({ name }) => name);
  const planes = choices("Seen from (V)", planeNames, (place) => look(PLANES[place], framing));
  const framings = choices("Camera (C)", FRAMINGS, (place) => look(shot.plane, place));
  // A marker shows only the middle of a floor, which may be far from what moves on it.
  let framing = FRAMINGS.indexOf(shot.film.bare ? "Everything" : "Action");
  let [magnified, panX, panY, scale] = [1, 0, 0, 1];
  /** @type {import("./scene.js").Figure[]} */
  let figures = [];

  const gui = button({ title: "Show the GUI (G)" }, toggleGui, "GUI");

  function toggleGui() {
    shot.hidesGui = !shot.hidesGui;
    paint();
  }

  /** @param {Plane} plane @param {number} toFraming */
  function look(plane, toFraming) {
    shot.plane = plane;
    [framing, magnified, panX, panY] = [toFraming, 1, 0, 0];
    paint();
  }

  function paint() {
    const surface = surfaceOf(canvas);
    const fitted = cameraFor(shot, FRAMINGS[framing], [surface.width, surface.height - TOOLS_HEIGHT]);
    fitted.centre[1] -= TOOLS_HEIGHT / 2 / fitted.scale;
    scale = fitted.scale * magnified;
    figures = drawScene(surface, shot, { centre: [fitted.centre[0] + panX, fitted.centre[1] + panY], scale });
    if (!shot.hidesGui) drawWidgets(surface, shot, TOOLS_HEIGHT + 8);
    gui.setAttribute("aria-pressed", String(!shot.hidesGui));
    planes.press(PLANES.indexOf(shot.plane));
    framings.press(framing);
    const names = figures.slice(-12).map(({ id }) => shortened(id, 40));
    canvas.setAttribute("aria-label", visible(`${shot.plane.name} view of ${names.reverse().join(", ") || "nothing"}`));
  }

  /** @param {number} right @param {number} down In pixels. */
  function pan(right, down) {
    panX += right / scale;
    panY += down / scale;
    paint();
  }

  /**
   * Keeps a point where it is, given in pixels from the middle.
   * @param {number} factor
   */
  function zoom(factor, right = 0, down = 0) {
    const next = clamp(magnified * factor, 1e-2, 1e4);
    const shift = 1 - magnified / next;
    magnified = next;
    pan(right * shift, down * shift);
  }

  onZoom(canvas, (factor, [x, y]) => zoom(factor, x - canvas.clientWidth / 2, y - canvas.clientHeight / 2));
  onDrag(canvas, {
    move: (_, [right, down]) => pan(-right, -down),
    click({ offsetX: x, offsetY: y }) {
      const hit = figures.filter(
        ({ bounds: b }) => x > b.left - 6 && x < b.right + 6 && y > b.top - 6 && y < b.bottom + 6,
      );
      shot.object = hit.pop()?.id;
      changed();
    },
  });
  canvas.addEventListener("keydown", (event) =>
    dispatchKey(event, {
      ArrowLeft: () => pan(-40, 0),
      ArrowRight: () => pan(40, 0),
      ArrowUp: () => pan(0, -40),
      ArrowDown: () => pan(0, 40),
    }),
  );

  const keys = {
    v: () => look(PLANES[(PLANES.indexOf(shot.plane) + 1) % PLANES.length], framing),
    c: () => look(shot.plane, (framing + 1) % FRAMINGS.length),
    g: toggleGui,
    "+": () => zoom(1.5),
    "=": () => zoom(1.5),
    "-": () => zoom(1 / 1.5),
  };
  const zoomers = [
    button({ "aria-label": "Zoom out" }, keys["-"], "−"),
    button({ "aria-label": "Zoom in" }, keys["+"], "+"),
  ];
  const hasGui = shot.film.widgets.size > 0;
  const tools = el("div", "tools", hasGui && gui, planes.node, framings.node, el("div", "choices", ...zoomers));
  return { node: el("div", "viewport", tools, canvas), paint, keys };
}
