import { el, fill, section } from "./dom.js";
import { followsGap, stateAt } from "./film.js";
import { grouped, rounded, shortened } from "./text.js";

const MOST_VALUES = 150;

/** @param {string | null} text */
function briefValue(text) {
  if (text === null) return "nil";
  return /^-?\d+\.\d{5,}$/.test(text) ? String(Number(Number(text).toFixed(4))) : shortened(text, 200);
}

/** @param {Frame} frame */
function happenings({ input = [], actions = [], contacts = [], events = [], printed }) {
  const keys = [...input.map((key) => el("kbd", "", key)), ...actions.map((action) => el("span", "tag", action))];
  return [
    el("li", "held", ...(keys.length ? keys.slice(0, 100) : ["no input"])),
    ...contacts.map(({ a, b, begins }) =>
      el("li", begins ? "contact" : "parting", `${a} ${begins ? "touches" : "leaves"} ${b}`),
    ),
    ...events.map((event) => el("li", "event", event)),
    printed && el("li", "printed", printed),
  ];
}

/** @param {Pose | null} pose @param {Film} film */
function poseRows(pose, { bare }) {
  if (!pose) return [el("dt", "", "not in this frame")];
  const kind = [pose.active === false && "inactive", pose.body, pose.shape, pose.sensor && "sensor"].filter(Boolean);
  const { position, velocity = pose.body && [0, 0, 0], rotation, scale } = pose;
  const parts = Object.entries({ position, velocity, rotation, scale }).flatMap(([name, numbers]) =>
    numbers ? [el("dt", "", name), el("dd", "", numbers.map(rounded).join(", "))] : [],
  );
  return [el("dt", "", "kind"), el("dd", "", kind.join(" ") || (bare ? "active" : "no body")), ...parts];
}

/**
 * The values of a frame. Its rows are kept from one frame to the next, so that one can be pressed during play.
 * @param {Shot} shot @param {() => void} plot
 */
function valueTable(shot, plot) {
  const { film } = shot;
  const paths = [...film.values.keys()].sort();
  const search = el("input", { type: "search", placeholder: "Filter values", "aria-label": "Filter values" });
  const [table, rest] = [el("div", "table"), el("p", "absent")];
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /** @param {string} path */
  function newRow(path) {
    const row = el("button", { title: `Plot ${path}` }, el("span", "path", shortened(path, 200)), el("span", "value"));
    row.addEventListener("click", () => {
      shot.value = shot.value === path ? undefined : path;
      plot();
    });
    return row;
  }

  function showFrame() {
    const before = followsGap(film, shot.index) ? shot.index : Math.max(0, shot.index - 1);
    const query = search.value.toLowerCase();
    const values = paths
      .filter((path) => path.toLowerCase().includes(query))
      .map((path) => ({
        path,
        now: stateAt(film.values.get(path), shot.index),
        was: stateAt(film.values.get(path), before),
      }))
      .filter(({ now, was }) => now !== null || was !== null);
    if (values.length > MOST_VALUES) values.sort((a, b) => Number(a.now === a.was) - Number(b.now === b.was));
    const next = new Map();
    for (const { path, now, was } of values.slice(0, MOST_VALUES)) {
      const row = rows.get(path) || newRow(path);
      row.className = now === was ? "" : "changed";
      row.setAttribute("aria-pressed", String(path === shot.value));
      const old = now !== was && was !== null && el("span", "was", briefValue(was) + " → ");
      fill(row.children[1], old, el("span", { title: now ?? "" }, briefValue(now)));
      next.set(path, row);
    }
    if (next.size !== rows.size || [...next.values()].some((row, i) => row !== table.children[i]))
      fill(table, ...next.values());
    rows = next;
    const more = values.length - next.size;
    fill(rest, more > 0 ? `${grouped(more)} more: filter to see them.` : !values.length && "None in this frame.");
  }

  search.addEventListener("input", showFrame);
  return { node: section("Values", "values", paths.length > 12 && search, table, rest), showFrame };
}

/**
 * What a frame holds, in words.
 * @param {Shot} shot @param {() => void} changed
 */
export function inspector(shot, changed) {
  const { film } = shot;
  const values = valueTable(shot, changed);
  const [log, pose] = [el("ul"), el("dl")];
  const ids = [...new Set([...film.movers, ...film.objects.keys()])].slice(0, 10000);
  const picker = el("select", { "aria-label": "Object" }, ...ids.map((id) => el("option", "", shortened(id, 80))));
  picker.addEventListener("change", () => {
    shot.object = ids[picker.selectedIndex];
    changed();
  });
  const object = ids.length > 0 && el("section", "object", el("h3", "", "Object"), picker, pose);
  return {
    node: el("aside", "inspector", values.node, object, section("In this frame", "happenings", log)),
    showFrame() {
      const id = shot.object ?? ids[0];
      picker.selectedIndex = ids.indexOf(id);
      fill(pose, ...poseRows(stateAt(film.objects.get(id), shot.index), film));
      fill(log, ...happenings(film.frames[shot.index]));
      values.showFrame();
    },
  };
}
