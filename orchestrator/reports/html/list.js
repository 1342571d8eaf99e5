import { dispatchKey, el, fill } from "./dom.js";
import { clamp } from "./numbers.js";
import { OUTCOMES, tellingTry, titleOf } from "./run.js";
import { duration, shortened } from "./text.js";

/** As in list.css. */
const ROW_HEIGHT = 48;
/** Browsers lay out nothing much taller. Past this, a pixel of scrolling is more than a pixel of rows. */
const TALLEST_LIST = 8e6;

/** @param {Outcome} outcome */
export function outcomeMark(outcome) {
  const { word, mark } = OUTCOMES[outcome];
  return el("span", { class: `mark ${outcome}`, role: "img", "aria-label": word }, mark);
}

/** @param {Test} test */
function rowContent(test) {
  const { ms, trace, status, more } = tellingTry(test);
  const kept = trace > 0 ? "trace" : more.screenshots && "screenshot";
  return [
    outcomeMark(test.outcome),
    el("span", "name", shortened(titleOf(test), 200)),
    el("span", "tags", test.warnings && el("span", "tag flaky", "warning"), kept && el("span", "tag", kept)),
    el("span", "file", shortened(test.file, 200)),
    el("span", "time", status !== "skip" && duration(ms)),
  ];
}

/**
 * A list that has elements only for the rows in sight.
 * @param {(test: Test) => void} chosen
 */
export function testList(chosen) {
  const rows = el("div", "rows");
  const spacer = el("div", "spacer", rows);
  const node = el("div", { class: "list", role: "listbox", "aria-label": "Tests", tabindex: 0 }, spacer);
  /** @type {Test[]} */
  let tests = [];
  /** @type {Test | undefined} */
  let current;
  let place = -1;

  const stretch = () =>
    Math.max(1, (tests.length * ROW_HEIGHT - node.clientHeight) / (TALLEST_LIST - node.clientHeight));
  const rowsInSight = () => Math.ceil(node.clientHeight / ROW_HEIGHT);

  /** @param {number} at */
  function rowAt(at) {
    const position = { "aria-posinset": at + 1, "aria-setsize": tests.length, "aria-selected": at === place };
    const row = el("div", { class: "row", id: `row-${at}`, role: "option", ...position }, ...rowContent(tests[at]));
    row.addEventListener("click", () => chosen(tests[at]));
    return row;
  }

  function paint() {
    const top = node.scrollTop * stretch();
    const first = clamp(Math.floor(top / ROW_HEIGHT) - 4, 0, tests.length);
    const count = Math.min(tests.length - first, rowsInSight() + 9);
    rows.style.top = `${node.scrollTop - top + first * ROW_HEIGHT}px`;
    fill(rows, ...Array.from({ length: count }, (_, i) => rowAt(first + i)));
    if (place >= first && place < first + count) node.setAttribute("aria-activedescendant", `row-${place}`);
    else node.removeAttribute("aria-activedescendant");
  }

  /** @param {number} by */
  function move(by) {
    const next = tests[clamp(place + by, 0, tests.length - 1)];
    if (next && next !== current) chosen(next);
  }

  node.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(node);
  node.addEventListener("keydown", (event) =>
    dispatchKey(event, {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      PageDown: () => move(rowsInSight() - 1),
      PageUp: () => move(1 - rowsInSight()),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
    }),
  );

  return {
    node,
    move,
    /** @param {Test[]} shown */
    show(shown) {
      tests = shown;
      place = current ? tests.indexOf(current) : -1;
      spacer.style.height = `${Math.min(TALLEST_LIST, tests.length * ROW_HEIGHT)}px`;
      node.scrollTop = 0;
      paint();
    },
    /** @param {Test | undefined} test */
    select(test) {
      current = test;
      place = test ? tests.indexOf(test) : -1;
      const top = place * ROW_HEIGHT;
      const least = (top + ROW_HEIGHT - node.clientHeight) / stretch();
      if (place >= 0) node.scrollTop = clamp(node.scrollTop, least, top / stretch());
      paint();
    },
  };
}
