import { el, fill } from "./dom.js";
import { followsGap, stateAt } from "./film.js";
import { grouped, shortened } from "./text.js";

const MOST_VALUES = 150;
/** More rows than this may not all be in view, so those that have changed come first. */
const VALUES_IN_VIEW = 8;

/** @param {string | null} text */
function briefValue(text) {
  if (text === null) return "nil";
  return /^-?\d+\.\d{5,}$/.test(text) ? String(Number(Number(text).toFixed(4))) : shortened(text, 200);
}

/**
 * The values of a frame. Its rows are kept from one frame to the next, so that one can be pressed during play.
 * @param {Shot} shot @param {Map<string, Track<string>>} tracks
 * @param {string} prefix Comes before a path in the name of its plot.
 * @param {() => void} plotted
 */
export function valueTable(shot, tracks, prefix, plotted) {
  const { film } = shot;
  const varies = (/** @type {string} */ path) => Number((tracks.get(path)?.states.length ?? 0) > 1);
  const paths = [...tracks.keys()].sort();
  if (paths.length > VALUES_IN_VIEW) paths.sort((a, b) => varies(b) - varies(a));
  const search = el("input", { type: "search", placeholder: "Filter values", "aria-label": "Filter values" });
  const [table, rest] = [el("div", "table"), el("p", "absent")];
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /** @param {string} path */
  function newRow(path) {
    const row = el("button", { title: `Plot ${path}` }, el("span", "path", shortened(path, 200)), el("span", "value"));
    row.addEventListener("click", () => {
      const track = tracks.get(path);
      shot.plot = !track || shot.plot?.name === prefix + path ? undefined : { name: prefix + path, track };
      plotted();
    });
    return row;
  }

  function showFrame() {
    const before = followsGap(film, shot.index) ? shot.index : Math.max(0, shot.index - 1);
    const query = search.value.toLowerCase();
    const values = paths
      .filter((path) => path.toLowerCase().includes(query))
      .map((path) => ({ path, now: stateAt(tracks.get(path), shot.index), was: stateAt(tracks.get(path), before) }))
      .filter(({ now, was }) => now !== null || was !== null);
    if (values.length > VALUES_IN_VIEW) values.sort((a, b) => Number(a.now === a.was) - Number(b.now === b.was));
    const next = new Map();
    for (const { path, now, was } of values.slice(0, MOST_VALUES)) {
      const row = rows.get(path) || newRow(path);
      row.className = now === was ? "" : "changed";
      row.setAttribute("aria-pressed", String(prefix + path === shot.plot?.name));
      const spell = now !== was && briefValue(now) === briefValue(was) ? String : briefValue;
      const old = now !== was && was !== null && el("span", "was", spell(was) + " → ");
      fill(row.children[1], old, el("span", { title: now ?? "" }, spell(now)));
      next.set(path, row);
    }
    if (next.size !== rows.size || [...next.values()].some((row, i) => row !== table.children[i])) {
      const focused = document.activeElement;
      fill(table, ...next.values());
      if (focused instanceof HTMLElement && table.contains(focused)) focused.focus({ preventScroll: true });
    }
    rows = next;
    const more = values.length - next.size;
    const none = !values.length && !prefix && "None in this frame.";
    fill(rest, more > 0 ? `${grouped(more)} more: filter to see them.` : none);
  }

  search.addEventListener("input", showFrame);
  return { node: el("div", "", paths.length > 12 && search, table, rest), showFrame };
}
