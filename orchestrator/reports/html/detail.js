import { block, button, choices, el, fill, section } from "./dom.js";
import { updateLink } from "./link.js";
import { outcomeMark } from "./list.js";
import { mapView } from "./map.js";
import { OUTCOMES, keyOf, outcomeOf, titleOf } from "./run.js";
import { gallery } from "./screenshots.js";
import { excerpt, placesIn } from "./source.js";
import { counted, duration, shellQuoted } from "./text.js";
import { traceViewer } from "./viewer.js";

/**
 * The source where it failed, and the calls that led there.
 * @param {Particulars} more
 */
function failurePlaces({ message = "", stack = "" }) {
  const nameOf = (/** @type {import("./source.js").Place} */ place) => `${place.path}:${place.line}`;
  const calls = [...placesIn(message).slice(0, 1).map(nameOf), ...stack.split("\n").filter(Boolean)];
  if (calls[0] === calls[1]) calls.shift();
  if (!calls.length) return null;
  const shown = el("div");
  const picker = choices("Call stack, innermost first", calls.slice(0, 100), show);
  /** @param {number} call */
  function show(call) {
    const [place] = placesIn(calls[call]);
    picker.press(call);
    fill(shown, place ? excerpt(place, 2) : el("p", "absent", "This call is in no Lua file."));
  }
  show(0);
  picker.node.classList.add("stack");
  const title = calls.length > 1 ? "Source and call stack" : "Source";
  return section(title, "where", shown, calls.length > 1 && picker.node);
}

/** @param {Run} run @param {Test} test */
function rerunCommand(run, test) {
  const flags = test.tries[0].more.rerun ?? `--test ${shellQuoted(keyOf(test))}`;
  const command = block("", `${run.command} ${flags}`.trimEnd());
  const copy = button("", copyCommand, "Copy");
  async function copyCommand() {
    getSelection()?.selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent || "");
      fill(copy, "Copied");
    } catch {
      fill(copy, "Press Ctrl+C");
    }
  }
  return section("Run it again", "rerun", el("div", "", command, copy));
}

/** @param {Try} one */
function factsOf(one) {
  const { test, status, more, ms, player } = one;
  const facts = [
    test.file,
    OUTCOMES[outcomeOf(one)].word + (more.cause ? ` (${more.cause})` : ""),
    status !== "skip" && duration(ms),
    more.frames !== undefined && counted(more.frames, "frame"),
    more.scene,
    player && `on ${player}`,
  ];
  return el("p", "facts", ...facts.map((fact) => fact && el("span", "", fact)));
}

/**
 * One try of one test.
 * @param {Run} run @param {Try} one @param {number} frame NaN leaves it to the viewer.
 * @param {(other: Try) => void} open
 * @returns {View}
 */
export function testView(run, one, frame, open) {
  const { test, status, more } = one;
  const failed = status === "fail" || status === "error";
  const names = test.tries.map((each, i) => `Try ${i + 1}: ${OUTCOMES[outcomeOf(each)].word}`);
  const tries = choices("Tries", names, (place) => open(test.tries[place]));
  tries.press(test.tries.indexOf(one));
  tries.node.classList.add("tries");
  const viewer = one.trace ? traceViewer(one, frame, (at) => updateLink({ frame: String(at) })) : null;
  const map = !viewer && run.maps.find(({ scene }) => scene === more.scene);
  const shown = map ? mapView(map) : viewer;

  const node = el(
    "article",
    "",
    el("h2", "", outcomeMark(test.outcome), el("span", "", titleOf(test))),
    factsOf(one),
    names.length > 1 && tries.node,
    test.outcome === "unfinished" && el("p", "note flaky", "The run ended before this test had its last try."),
    more.message && block(`message ${outcomeOf(one)}`, more.message),
    more.quarantine !== undefined && el("p", "note flaky", `It is in quarantine: ${more.quarantine}`),
    test.warnings && block("message flaky", test.warnings.map((text) => "warning: " + text).join("\n")),
    el(
      "div",
      "pair",
      failed && failurePlaces(more),
      more.details && section("Details", "details", block("", more.details)),
      more.output && section("Output", "output", block("", more.output)),
    ),
    more.screenshots && gallery(more.screenshots),
    shown?.node,
    failed && more.scene && !shown && el("p", "absent", "This try has no trace."),
    test.file && rerunCommand(run, test),
  );
  return { ...shown, node };
}
