import { shortened, visible } from "./text.js";

/**
 * Clears a canvas for drawing in CSS pixels and the theme's colours.
 * @param {HTMLCanvasElement} canvas
 * @returns {Surface}
 */
export function surfaceOf(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const style = getComputedStyle(canvas);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  /** @type {Record<string, string>} */
  const known = {};
  const colour = (/** @type {string} */ name) => known[name] || (known[name] = style.getPropertyValue("--" + name));
  return { pen, width, height, colour };
}

/**
 * Writes one line, cut to fit `room` pixels.
 * @param {Surface} surface @param {string} text @param {Point} at @param {string} colour
 */
export function write({ pen, colour: colourOf }, text, [x, y], colour, room = 300) {
  let shown = visible(shortened(text, Math.max(2, Math.floor(room / 4))));
  while (shown.length > 2 && pen.measureText(shown).width > room) shown = shortened(shown, shown.length - 1);
  pen.fillStyle = colourOf(colour);
  if (pen.measureText(shown).width <= room) pen.fillText(shown, x, y);
}

/** @param {Surface} surface @param {string} colour @param {[number, number, number, number]} box */
export function bar({ pen, colour: colourOf }, colour, ...box) {
  pen.fillStyle = colourOf(colour);
  pen.fillRect(...box);
}

/**
 * Follows the pointer from a press to its release. A second finger ends that, since it begins a pinch.
 * @param {HTMLElement} node
 * @param {{move(event: PointerEvent, by: Point): void, click(event: PointerEvent): void}} told
 */
export function onDrag(node, told) {
  /** @type {Point | null} */
  let last = null;
  let dragged = false;
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    last = event.isPrimary ? [event.clientX, event.clientY] : null;
    dragged = false;
  });
  node.addEventListener("pointermove", (event) => {
    if (!last) return;
    /** @type {Point} */
    const by = [event.clientX - last[0], event.clientY - last[1]];
    if (!dragged && Math.hypot(...by) < 3) return;
    dragged = true;
    last = [event.clientX, event.clientY];
    told.move(event, by);
  });
  node.addEventListener("pointerup", (event) => {
    if (last && !dragged) told.click(event);
  });
  node.addEventListener("lostpointercapture", () => (last = null));
}

/**
 * A pinch, or the wheel with Ctrl. The wheel alone, or one finger, scrolls the page.
 * @param {HTMLElement} node @param {(factor: number, at: Point) => void} zoom
 */
export function onZoom(node, zoom) {
  node.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const factor = Math.exp(-Math.sign(event.deltaY) * Math.min(0.3, Math.abs(event.deltaY) / 100));
    zoom(factor, [event.offsetX, event.offsetY]);
  });

  /** @type {Map<number, Point>} */
  const fingers = new Map();
  node.addEventListener("pointerdown", (event) => fingers.set(event.pointerId, [event.offsetX, event.offsetY]));
  node.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
  node.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const [before, [, other] = []] = [fingers.get(pointerId), [...fingers].find(([id]) => id !== pointerId)];
    if (!before) return;
    fingers.set(pointerId, [x, y]);
    if (!other) return;
    const span = (/** @type {Point} */ at) => Math.max(1, Math.hypot(at[0] - other[0], at[1] - other[1]));
    zoom(span([x, y]) / span(before), [(x + other[0]) / 2, (y + other[1]) / 2]);
  });
  // Otherwise the browser would take an upright pinch for a scroll.
  node.addEventListener("touchmove", (event) => fingers.size > 1 && event.preventDefault(), { passive: false });
}
