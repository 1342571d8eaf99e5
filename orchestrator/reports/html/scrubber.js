import { bar, onDrag, surfaceOf, write } from "./canvas.js";
import { dispatchKey, el, fill } from "./dom.js";
import { followsGap, indexOfFrame } from "./film.js";
import { lastUpTo, ticks } from "./numbers.js";
import { rounded } from "./text.js";

/** As in viewer.css. */
const STRIP_HEIGHT = 17;
const PLOT_HEIGHT = 3 * STRIP_HEIGHT;

/**
 * Where each frame starts, from 0 to 1, and how wide it is. A gap gets a little room.
 * @param {Film} film
 */
function frameStarts(film) {
  let slot = -1;
  const slots = film.frames.map((_, i) => (slot += followsGap(film, i) ? 1 + film.frames.length / 20 : 1));
  return { starts: slots.map((each) => each / (slot + 1)), step: 1 / (slot + 1) };
}

/**
 * A value through the whole trace. What is no number gets a tick at each change.
 * @param {Surface} surface @param {Track<string>} track @param {(index: number) => number} xOf @param {number} top
 */
function drawPlot(surface, { indexes, states }, xOf, top) {
  const numbers = states.map((text) => (text === "true" ? 1 : text === "false" ? 0 : Number(text ?? NaN)));
  const finite = numbers.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const most = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  const { pen } = surface;
  pen.beginPath();
  numbers.forEach((number, i) => {
    if (!Number.isFinite(number)) return bar(surface, "accent", xOf(indexes[i]), top + 4, 1, PLOT_HEIGHT - 8);
    const y = top + 5 + (PLOT_HEIGHT - 10) * (most > least ? (most - number) / (most - least) : 0.5);
    if (Number.isFinite(numbers[i - 1])) pen.lineTo(xOf(indexes[i]), y);
    else pen.moveTo(xOf(indexes[i]), y);
    pen.lineTo(i + 1 < indexes.length ? xOf(indexes[i + 1]) : surface.width, y);
  });
  pen.strokeStyle = surface.colour("accent");
  pen.lineWidth = 1.5;
  pen.stroke();
  if (finite.length) write(surface, `${rounded(least)} to ${rounded(most)}`, [4, top + PLOT_HEIGHT / 2], "dim");
}

/**
 * @param {Shot} shot @param {import("./strips.js").Strip[]} strips @param {boolean} failed
 * @param {(index: number) => void} seek
 */
export function scrubber(shot, strips, failed, seek) {
  const { film } = shot;
  const { frames } = film;
  const { starts, step } = frameStarts(film);
  const [canvas, head, names] = [el("canvas"), el("div", "head"), el("ul", "strips")];
  const range = { "aria-valuemin": frames[0].frame, "aria-valuemax": frames[frames.length - 1].frame };
  const slider = el("div", { role: "slider", tabindex: 0, "aria-label": "Frame", ...range }, canvas, head);

  function paint() {
    const plotted = shot.plot?.track;
    const labels = ["frame", ...strips.map(({ name }) => name)].map((name) => el("li", { title: name }, name));
    fill(names, ...labels, plotted && el("li", "plotted", shot.plot?.name.replace(/^shared\./, "")));
    const plotTop = labels.length * STRIP_HEIGHT;
    canvas.style.height = `${plotTop + (plotted ? PLOT_HEIGHT : 0)}px`;
    const surface = surfaceOf(canvas);
    const { width, height } = surface;
    const xOf = (/** @type {number} */ index) => starts[index] * width;

    const [every = 1] = ticks(1, 1e9, Math.max(1, 56 / (step * width)));
    frames.forEach(({ frame }, i) => {
      if (frame % every !== 0) return;
      bar(surface, "grid", xOf(i), 0, 1, height);
      if (width - xOf(i) > 30) write(surface, String(frame), [xOf(i) + 4, 8], "dim", 50);
    });
    strips.forEach(({ colour, runs }, row) => {
      const top = (row + 1) * STRIP_HEIGHT + 2;
      for (const { from, to, text } of runs) {
        const length = Math.max(2, xOf(to - 1) + step * width - xOf(from) - 1);
        // An axis fills the upper half of its lane while it is positive, and the lower half while it is negative.
        const signed = colour !== "line" && text !== undefined;
        const tall = signed ? 7 : STRIP_HEIGHT - 4;
        const left = Math.min(xOf(from), width - 2);
        bar(surface, signed && text === "−" ? "kinematic" : colour, left, top + (text === "−" ? 6 : 0), length, tall);
        const middle = top + (!signed ? 7 : text === "−" ? 2 : 12);
        if (text && length > 18) write(surface, text, [xOf(from) + 3, middle], "text", length - 4);
      }
    });
    if (plotted) drawPlot(surface, plotted, xOf, plotTop);
    frames.forEach((_, i) => {
      if (!followsGap(film, i)) return;
      const left = xOf(i - 1) + step * width;
      bar(surface, "sunken", left, 0, xOf(i) - left, height);
      write(surface, "gap", [(left + xOf(i)) / 2 - 10, height / 2], "dim", xOf(i) - left);
    });
    if (failed) bar(surface, "fail", width - 3, 0, 3, height);
    if (film.differsAt !== undefined) bar(surface, "flaky", xOf(indexOfFrame(film, film.differsAt)), 0, 3, height);
  }

  /** @param {PointerEvent} event */
  function seekPointer(event) {
    const { left, width } = slider.getBoundingClientRect();
    seek(lastUpTo(starts, (event.clientX - left) / width, Number));
  }

  onDrag(slider, { move: seekPointer, click: seekPointer });
  slider.addEventListener("keydown", (event) => {
    const by = (/** @type {number} */ count) => () => seek(shot.index + count * (event.shiftKey ? 10 : 1));
    const arrows = { ArrowLeft: by(-1), ArrowDown: by(-1), ArrowRight: by(1), ArrowUp: by(1) };
    dispatchKey(event, { ...arrows, PageDown: by(-60), PageUp: by(60), Home: by(-Infinity), End: by(Infinity) });
  });

  return {
    node: el("div", "scrubber", names, slider),
    paint,
    showFrame() {
      head.style.left = `${(starts[shot.index] + step / 2) * 100}%`;
      slider.setAttribute("aria-valuenow", String(frames[shot.index].frame));
    },
  };
}
