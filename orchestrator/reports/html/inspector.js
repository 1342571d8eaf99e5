import { el, fill, section } from "./dom.js";
import { axisTrack, stateAt } from "./film.js";
import { rounded, shortened } from "./text.js";
import { valueTable } from "./values.js";
import { widgetRows } from "./widgets.js";

/** @param {Frame} frame */
function happenings({ input = [], actions = [], contacts = [], overlaps = [], events = [], printed }) {
  const keys = [...input.map((key) => el("kbd", "", key)), ...actions.map((action) => el("span", "tag", action))];
  return [
    el("li", "held", ...(keys.length ? keys.slice(0, 100) : ["no input"])),
    ...contacts.map(({ a, b, begins }) =>
      el("li", begins ? "contact" : "parting", `${a} ${begins ? "touches" : "leaves"} ${b}`),
    ),
    ...overlaps.map((text) => el("li", "overlap", `${text}, since those layers do not collide`)),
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
 * What can be plotted of an object: its fields, and each axis along which it moves.
 * @param {Film} film @param {string} id
 */
function tracksOfObject(film, id) {
  /** @type {Map<string, Track<string>>} */
  const tracks = new Map();
  const poses = film.objects.get(id);
  for (const part of /** @type {("position" | "velocity")[]} */ (["position", "velocity"])) {
    [..."xyz"].forEach((name, axis) => {
      const track = poses && axisTrack(poses, part, axis);
      if (track && new Set(track.states.filter(Boolean)).size > 1) tracks.set(`${part}.${name}`, track);
    });
  }
  for (const [path, track] of film.fields) {
    if (path.startsWith(id + ":")) tracks.set(path.slice(id.length + 1), track);
  }
  return tracks;
}

/**
 * What a frame holds, in words.
 * @param {Shot} shot @param {() => void} changed @param {() => void} plotted
 */
export function inspector(shot, changed, plotted) {
  const { film } = shot;
  const values = valueTable(shot, film.values, "", plotted);
  const [log, pose, fields, widgets] = [el("ul"), el("dl"), el("div", "fields"), el("ul")];
  const ids = [...new Set([...film.movers, ...film.objects.keys()])].slice(0, 10000);
  const picker = el("select", { "aria-label": "Object" }, ...ids.map((id) => el("option", "", shortened(id, 80))));
  picker.addEventListener("change", () => {
    shot.object = ids[picker.selectedIndex];
    changed();
  });
  /** @type {{id: string, showFrame(): void} | undefined} */
  let shown;
  return {
    node: el(
      "aside",
      "inspector",
      section("Values", "values", values.node),
      section("In this frame", "happenings", log),
      ids.length > 0 && el("section", "object", el("h3", "", "Object"), picker, pose, fields),
      film.widgets.size > 0 && section("Widgets", "widgets", widgets),
    ),
    showFrame() {
      const id = shot.object ?? ids[0];
      if (!shown || shown.id !== id) {
        const table = valueTable(shot, tracksOfObject(film, id), id + " ", plotted);
        fill(fields, table.node);
        shown = { id, showFrame: table.showFrame };
      }
      picker.selectedIndex = ids.indexOf(id);
      fill(pose, ...poseRows(stateAt(film.objects.get(id), shot.index), film));
      fill(log, ...happenings(film.frames[shot.index]));
      fill(widgets, ...widgetRows(shot));
      values.showFrame();
      shown.showFrame();
    },
  };
}
