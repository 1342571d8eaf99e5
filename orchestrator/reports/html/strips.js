import { indexOfFrame, stateAt } from "./film.js";

/**
 * One lane of the scrubber. Each of `runs` covers the frames from one index to just before another.
 * @typedef {{name: string, colour: string, runs: {from: number, to: number, text?: string}[]}} Strip
 */

const MOST_KEY_STRIPS = 8;

/** @param {Strip} strip @param {number} from @param {number} to @param {string} [text] */
function cover({ runs }, from, to, text) {
  const last = runs[runs.length - 1];
  if (last && last.to >= from && last.text === text) last.to = to;
  else runs.push({ from, to, text });
}

/**
 * A strip for each key or axis. That of an axis shows its sign.
 * @param {{from: number, to: number, input?: string[]}[]} periods @param {string} prefix @param {string} colour
 */
function keyStrips(periods, prefix, colour) {
  /** @type {Map<string, Strip>} */
  const strips = new Map();
  for (const { from, to, input = [] } of periods) {
    for (const held of input) {
      const key = held.replace(/=[-+.\de]+$/, "");
      const name = strips.has(key) || strips.size < MOST_KEY_STRIPS ? key : "other keys";
      const strip = strips.get(name) || { name: prefix + name, colour, runs: [] };
      strips.set(name, strip);
      cover(strip, from, to, name !== key || key === held ? undefined : held.startsWith(key + "=-") ? "−" : "+");
    }
  }
  return [...strips.values()];
}

/** @param {Film} film @returns {Strip[]} */
export function stripsOf(film) {
  const { frames, firstInput = [] } = film;
  /** @param {string} name @param {string} colour @param {(frame: Frame, index: number) => unknown} has */
  function strip(name, colour, has) {
    const made = { name, colour, runs: [] };
    frames.forEach((frame, i) => {
      const found = has(frame, i);
      if (found) cover(made, i, i + 1, typeof found === "string" ? found : undefined);
    });
    return made;
  }
  const held = frames.map(({ input }, i) => ({ from: i, to: i + 1, input }));
  const heldAtFirst = firstInput.map(({ frame, input }, i) => ({
    from: indexOfFrame(film, frame),
    to: i + 1 < firstInput.length ? indexOfFrame(film, firstInput[i + 1].frame) : frames.length,
    input,
  }));
  return [
    strip("scene", "line", (_, i) => stateAt(film.scenes, i)?.replace(/^.*\/|\.oscene$/g, "")),
    strip("test line", "line", ({ at }) => at?.split(":").pop()),
    ...keyStrips(held, "", "dynamic"),
    ...keyStrips(heldAtFirst, "first try: ", "flaky"),
    strip("contacts", "contact", ({ contacts }) => contacts?.some(({ begins }) => begins)),
    strip("overlaps", "fail", ({ overlaps }) => overlaps),
    strip("events", "kinematic", ({ events }) => events),
    strip("prints", "sensor", ({ printed }) => Boolean(printed)),
  ].filter(({ runs }) => runs.length > 0);
}

/**
 * The frames at which a strip begins something, in order.
 * @param {Film} film @param {Strip[]} strips
 */
export function marksOf(film, strips) {
  const marks = new Set([0, film.frames.length - 1, ...strips.flatMap(({ runs }) => runs.map(({ from }) => from))]);
  if (film.differsAt !== undefined) marks.add(indexOfFrame(film, film.differsAt));
  return [...marks].sort((a, b) => a - b);
}
