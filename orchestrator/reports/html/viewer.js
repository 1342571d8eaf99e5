import { button, el, fill, section } from "./dom.js";
import { filmOf, followsGap, indexOfFrame } from "./film.js";
import { bestPlane } from "./geometry.js";
import { inspector } from "./inspector.js";
import { clamp } from "./numbers.js";
import { playback } from "./playback.js";
import { dataIn } from "./run.js";
import { scrubber } from "./scrubber.js";
import { excerpt, placesIn } from "./source.js";
import { marksOf, stripsOf } from "./strips.js";
import { viewport } from "./viewport.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

/**
 * How far these frames can be trusted.
 * @param {Film} film @param {(index: number) => void} seek
 */
function caveats(film, seek) {
  const { frames, differsAt } = film;
  const gap = frames.findIndex((_, i) => followsGap(film, i));
  const notes = [
    gap > 0 && `Frames ${frames[gap - 1].frame + 1} to ${frames[gap].frame - 1} were left out to keep the trace small.`,
    film.partial && "Some objects or values had no room in the trace, and are not shown.",
  ];
  const toDifference = () => seek(indexOfFrame(film, differsAt ?? 0));
  return [
    film.matched === false &&
      el(
        "p",
        "note flaky",
        el("b", "", "Two runs of this test went different ways"),
        film.note ? `: ${film.note}` : ".",
        differsAt !== undefined && button("", toDifference, `Go to frame ${differsAt}`),
      ),
    ...notes.map((note) => note && el("p", "note", note)),
  ];
}

/**
 * @param {Try} one @param {number} frame NaN for the one that tells the most.
 * @param {(frame: number) => void} rested Told each frame that the user stops at.
 * @returns {View}
 */
export function traceViewer(one, frame, rested) {
  /** @type {TraceData | null} */
  const trace = dataIn(document.getElementById(`trace-${one.trace}`));
  if (!trace?.frames.length) {
    const why = trace
      ? "The trace has no frames."
      : "The page had no room for this trace: use replay --html to see it.";
    return { node: section("Trace", "trace", el("p", "absent", why)) };
  }
  const film = filmOf(trace);
  const last = film.frames.length - 1;
  const failed = one.status !== "pass";
  const opening = Number.isNaN(frame) ? (film.differsAt ?? (failed ? Infinity : 0)) : frame;
  /** @type {Shot} */
  const shot = { film, index: indexOfFrame(film, opening), plane: bestPlane(film) };
  const endsInFailure = failed && film.matched !== false;

  const strips = stripsOf(film);
  const marks = marksOf(film, strips);
  const scene = viewport(shot, paint);
  const slider = scrubber(shot, strips, endsInFailure, seek);
  const details = inspector(shot, paint, () => {
    paint();
    if (shot.plot) slider.node.scrollIntoView({ block: "nearest" });
  });
  const [counter, source] = [el("span", "counter"), el("div", "following")];
  const clock = playback(shot, show, (playing) => {
    fill(play, playing ? "Pause" : "Play");
    if (!playing) rested(film.frames[shot.index].frame);
  });
  /** @type {string | undefined} */
  let shownPlace;

  /** @param {number} index */
  function show(index) {
    shot.index = clamp(index, 0, last);
    const { frame: number, at = "" } = film.frames[shot.index];
    const ending = endsInFailure && shot.index === last && el("span", "tag fail", "failed here");
    fill(counter, "frame ", el("b", "", String(number)), ` of ${film.length} `, ending);
    if (at !== shownPlace) {
      const [place] = placesIn((shownPlace = at));
      fill(source, el("h3", "", "The test is at ", el("code", "", at || "no line")), place && excerpt(place, 2));
    }
    scene.paint();
    slider.showFrame();
    details.showFrame();
  }

  /** @param {number} index */
  function seek(index) {
    clock.pause();
    show(index);
    rested(film.frames[shot.index].frame);
  }

  function paint() {
    slider.paint();
    show(shot.index);
  }

  const keys = {
    " ": clock.toggle,
    ",": () => seek(shot.index - 1),
    ".": () => seek(shot.index + 1),
    "[": () => seek(marks.filter((mark) => mark < shot.index).pop() ?? 0),
    "]": () => seek(marks.find((mark) => mark > shot.index) ?? last),
  };
  /** @param {keyof typeof keys} key @param {string} label @param {string} face */
  const control = (key, label, face) => button({ "aria-label": label, title: `${label} (${key})` }, keys[key], face);
  const play = button({ class: "play", title: "Play or pause (Space)" }, clock.toggle, "Play");
  const speed = el("select", { "aria-label": "Speed" }, ...SPEEDS.map((each) => el("option", "", `${each}×`)));
  speed.selectedIndex = SPEEDS.indexOf(clock.speed);
  speed.addEventListener("change", () => (clock.speed = SPEEDS[speed.selectedIndex]));
  const steps = [
    control("[", "Previous mark", "«"),
    control(",", "Previous frame", "‹"),
    control(".", "Next frame", "›"),
    control("]", "Next mark", "»"),
  ];
  const matched = film.matched && el("span", "matched", "✓ A second run matched");
  const transport = el("div", "transport", play, el("div", "choices", ...steps), speed, counter, matched);
  const hasLines = film.frames.some(({ at }) => at);
  const stage = el("div", "stage", scene.node, transport, slider.node, hasLines && source);
  const node = section("Trace", "trace", ...caveats(film, seek), el("div", "viewer card", stage, details.node));
  return {
    node,
    paint,
    keys: { ...keys, ...scene.keys, ArrowLeft: keys[","], ArrowRight: keys["."] },
    close: clock.pause,
  };
}
