import { bar, write } from "./canvas.js";
import { el } from "./dom.js";
import { stateAt } from "./film.js";
import { shortened } from "./text.js";

const MOST_LISTED_WIDGETS = 100;
/** The kinds that are only their text. */
const TEXT_KINDS = ["GuiLabel", "GuiTextbox"];

/**
 * The widgets of a frame, the topmost last.
 * @param {Shot} shot
 */
export function widgetsOf({ film, index }) {
  return [...film.widgets]
    .flatMap(([id, track]) => {
      const widget = stateAt(track, index);
      return widget ? [{ id, ...widget, hidden: Boolean(widget.state?.includes("hidden")) }] : [];
    })
    .sort((a, b) => (a.z ?? 0) - (b.z ?? 0));
}

/**
 * Draws the game's window, as large as fits below `top`, with the widgets that a player would see.
 * @param {Surface} surface @param {Shot} shot @param {number} top
 */
export function drawWidgets(surface, shot, top) {
  const { pen, colour } = surface;
  const size = stateAt(shot.film.windows, shot.index);
  const widgets = widgetsOf(shot).filter(({ hidden }) => !hidden);
  if (!size || !widgets.length) return;
  const scale = Math.min((surface.width - 16) / size[0], (surface.height - top - 16) / size[1]);
  const [left, upper] = [(surface.width - size[0] * scale) / 2, (surface.height + top - size[1] * scale) / 2];
  pen.save();
  pen.lineWidth = 1;
  pen.strokeStyle = colour("dim");
  pen.setLineDash([2, 3]);
  pen.strokeRect(left, upper, size[0] * scale, size[1] * scale);
  for (const { kind, rect, text, state = [] } of widgets) {
    if (TEXT_KINDS.includes(kind)) continue;
    const [x, y, width, height] = rect.map((number) => number * scale);
    const disabled = state.includes("disabled");
    // The scene's names must not show through a control's caption.
    if (kind !== "GuiDecorWidget" && text) bar(surface, "panel", left + x, upper + y, width, height);
    pen.fillStyle = pen.strokeStyle = colour(disabled || kind === "GuiDecorWidget" ? "static" : "widget");
    pen.setLineDash(disabled ? [4, 3] : []);
    pen.globalAlpha = state.includes("pressed") ? 0.4 : 0.1;
    pen.fillRect(left + x, upper + y, width, height);
    pen.globalAlpha = 1;
    pen.lineWidth = 1.5;
    pen.strokeRect(left + x, upper + y, width, height);
  }
  for (const { kind, rect, text = "", state = [] } of widgets) {
    const [x, y, width, height] = rect.map((number) => number * scale);
    const words = [text.replace(/\n/g, " "), state.length && `(${state.join(", ")})`].filter(Boolean).join(" ");
    const room = Math.max(width - 6, TEXT_KINDS.includes(kind) || state.length ? 160 : 60);
    const start = x + (width - Math.min(room, pen.measureText(words).width)) / 2;
    if (words) write(surface, words, [Math.max(0, left + start), upper + y + height / 2], "text", room);
  }
  pen.restore();
}

/**
 * The same in words, with the hidden ones last.
 * @param {Shot} shot
 */
export function widgetRows(shot) {
  const widgets = widgetsOf(shot).sort((a, b) => Number(a.hidden) - Number(b.hidden));
  const rows = widgets
    .slice(0, MOST_LISTED_WIDGETS)
    .map(({ id, kind, rect, text, state = [], obstacle, hidden }) =>
      el(
        "li",
        { title: `${kind}, ${rect[2]}×${rect[3]} at ${rect[0]}, ${rect[1]}` },
        el("code", "", shortened(id, 60)),
        text && el("q", "", text),
        ...state.map((word) => el("span", "tag", word)),
        !hidden && obstacle && el("span", "absent", obstacle),
      ),
    );
  const more = widgets.length - rows.length;
  return [...rows, more > 0 && el("li", "absent", `and ${more} more`), !rows.length && el("li", "absent", "None.")];
}
