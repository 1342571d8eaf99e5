import { bar, onDrag, onZoom, surfaceOf, write } from "./canvas.js";
import { button, dispatchKey, el, fill, section } from "./dom.js";
import { lanesOf } from "./lanes.js";
import { clamp, lastUpTo, ticks } from "./numbers.js";
import { OUTCOMES, keyOf, titleOf } from "./run.js";
import { counted, duration, grouped, shortened } from "./text.js";

const AXIS_HEIGHT = 22;
const MOST_PLAYERS = 512;
const LEGEND = { pass: "passed", fail: "failed", flaky: "a try that was retried, or failed in quarantine" };

/** @param {Try} one */
function toneOf({ status, more }) {
  return status === "pass" ? "pass" : more.replaced || more.quarantine !== undefined ? "flaky" : "fail";
}

/** @param {Try} one */
function whichTry(one) {
  const { tries } = one.test;
  return tries.length > 1 ? ` (try ${tries.indexOf(one) + 1} of ${tries.length})` : "";
}

/** @param {import("./lanes.js").Span[]} spans */
function countOf(spans) {
  const tests = new Set(spans.map(({ one }) => one.test)).size;
  return counted(tests, "test") + (spans.length > tests ? `, ${grouped(spans.length)} tries` : "");
}

/**
 * @param {Surface} surface @param {import("./lanes.js").Span[]} spans
 * @param {(ms: number) => number} xOf @param {number} top @param {number} height
 */
function drawSpans(surface, spans, xOf, top, height) {
  // Failures go on top, and are wide enough to see among thousands.
  for (const failures of [false, true]) {
    let reached = -Infinity;
    for (const { one, start, end } of spans) {
      if ((one.status !== "pass") !== failures) continue;
      const [left, right] = [Math.max(0, xOf(start)), Math.min(surface.width, xOf(end))];
      if (right < left || right <= reached) continue;
      const width = Math.max(failures ? 3 : 1, right - left - 1);
      bar(surface, toneOf(one), left, top, width, height);
      if (width > 40 && height > 12)
        write(surface, titleOf(one.test) + whichTry(one), [left + 5, top + height / 2], "panel", width - 10);
      reached = left + width;
    }
  }
}

/**
 * @param {Run} run @param {(one: Try) => void} open
 * @returns {View}
 */
export function timeline(run, open) {
  const everyLane = lanesOf(run.tries);
  const lanes = everyLane.slice(0, MOST_PLAYERS);
  if (!lanes.length) return { node: section("Timeline", "timeline", el("p", "absent", "No player ran a test.")) };
  const laneHeight = lanes.length > 48 ? 16 : 32;
  const length = Math.max(0.001, ...lanes.map(({ spans }) => spans[spans.length - 1].end));
  const hint = "Arrows choose a test, Enter opens it, + and − zoom. Or point, click, drag, and Ctrl+wheel.";
  const canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": "Timeline. " + hint });
  const caption = el("p", { class: "caption", role: "status" }, hint);
  canvas.style.height = `${AXIS_HEIGHT + lanes.length * laneHeight}px`;
  let [from, shownMs, lane, place, width] = [0, length, 0, -1, 1];

  const xOf = (/** @type {number} */ ms) => ((ms - from) / shownMs) * width;
  const msAt = (/** @type {number} */ x) => from + (x / width) * shownMs;

  function paint() {
    from = clamp(from, 0, length - shownMs);
    const surface = surfaceOf(canvas);
    width = surface.width;
    for (const ms of ticks(from, from + shownMs, (shownMs * 80) / surface.width)) {
      bar(surface, "line", xOf(ms), 4, 1, surface.height);
      write(
        surface,
        shownMs < ms / 4 || ms === 0 ? `${ms} ms` : duration(ms),
        [xOf(ms) + 5, 11],
        "dim",
        surface.width - xOf(ms) > 50 ? 75 : 0,
      );
    }
    const topOf = (/** @type {number} */ i) => AXIS_HEIGHT + i * laneHeight + 3;
    lanes.forEach(({ spans }, i) => drawSpans(surface, spans, xOf, topOf(i), laneHeight - 6));
    const span = lanes[lane].spans[place];
    if (!span) return;
    surface.pen.strokeStyle = surface.colour("text");
    surface.pen.lineWidth = 2;
    surface.pen.strokeRect(xOf(span.start) - 1, topOf(lane) - 1, xOf(span.end) - xOf(span.start) + 2, laneHeight - 4);
  }

  /** @param {number} toLane @param {number} toPlace */
  function point(toLane, toPlace) {
    lane = toLane;
    place = clamp(toPlace, 0, lanes[lane].spans.length - 1);
    const { one, start, end } = lanes[lane].spans[place];
    if (end < from || start > from + shownMs) from = start - shownMs / 2;
    const when = `${duration(one.ms)} from ${duration(start)} on ${lanes[lane].name}`;
    fill(caption, `${shortened(keyOf(one.test), 200)}${whichTry(one)}: ${OUTCOMES[one.status].word}, ${when}`);
    paint();
  }

  /** @param {number} wanted @param {number} ms */
  function pointNear(wanted, ms) {
    const toLane = clamp(wanted, 0, lanes.length - 1);
    const { spans } = lanes[toLane];
    const before = lastUpTo(spans, ms, (span) => span.start);
    const nextIsNearer = before >= 0 && spans[before + 1]?.start - ms < ms - spans[before].end;
    point(toLane, before + Number(nextIsNearer));
  }

  /** @param {PointerEvent} event */
  const pointAt = (event) => pointNear(Math.floor((event.offsetY - AXIS_HEIGHT) / laneHeight), msAt(event.offsetX));
  const pointedMs = () => lanes[lane].spans[place]?.start ?? from;
  const openPointed = () => place >= 0 && open(lanes[lane].spans[place].one);

  /** @param {number} factor */
  function zoom(factor, about = pointedMs()) {
    const next = clamp(shownMs / factor, Math.min(length, 0.05), length);
    from = about - ((about - from) * next) / shownMs;
    shownMs = next;
    paint();
  }

  canvas.addEventListener("pointermove", (event) => event.buttons || pointAt(event));
  onZoom(canvas, (factor, [x]) => zoom(factor, msAt(x)));
  onDrag(canvas, {
    move(_, [by]) {
      from = msAt(-by);
      paint();
    },
    click(event) {
      pointAt(event);
      openPointed();
    },
  });
  canvas.addEventListener("keydown", (event) =>
    dispatchKey(event, {
      ArrowLeft: () => point(lane, place - 1),
      ArrowRight: () => point(lane, place + 1),
      ArrowUp: () => pointNear(lane - 1, pointedMs()),
      ArrowDown: () => pointNear(lane + 1, pointedMs()),
      Home: () => point(lane, 0),
      End: () => point(lane, Infinity),
      Enter: openPointed,
    }),
  );

  const names = lanes.map(({ name, spans }) => {
    const row = el("li", { title: name }, el("span", "", name), el("small", "", countOf(spans)));
    row.style.height = `${laneHeight}px`;
    return row;
  });
  const keys = { "+": () => zoom(2), "=": () => zoom(2), "-": () => zoom(0.5) };
  const zoomers = [
    button({ "aria-label": "Zoom out" }, keys["-"], "−"),
    button({ "aria-label": "Zoom in" }, keys["+"], "+"),
  ];
  const node = section(
    "Timeline",
    "timeline",
    el(
      "div",
      "card",
      el("div", "chart", el("ul", "players", ...names), canvas),
      el("ul", "legend", ...Object.entries(LEGEND).map(([tone, words]) => el("li", tone, words))),
      el("div", "foot", caption, ...zoomers),
    ),
    !run.tries.some(({ at }) => at > 0) &&
      el("p", "absent", "This artifact does not say when each test ran, so they are laid end to end."),
    lanes.length < everyLane.length && el("p", "absent", `These are the first of ${everyLane.length} players.`),
  );
  return { node, paint, keys };
}
