import { button, el } from "./dom.js";

const SHORTCUTS = [
  ["/", "Search"],
  ["j k", "Next and previous test"],
  ["o", "Overview and timeline"],
  ["Space", "Play or pause"],
  ["← → , .", "Step a frame"],
  ["[ ]", "Previous and next mark: a scene, line, key, contact, event or print"],
  ["v", "See from the side, above or the end"],
  ["c", "Fit the action, follow an object, or fit everything"],
  ["g", "Show or hide the GUI"],
  ["+ -", "Zoom. Drag to pan, or use the arrows in the scene."],
  ["t", "Light or dark"],
  ["?", "This list"],
];

export function helpDialog() {
  const rows = SHORTCUTS.flatMap(([keys, action]) => [
    el("dt", "", ...keys.split(" ").map((key) => el("kbd", "", key))),
    el("dd", "", action),
  ]);
  const close = button("", () => dialog.close(), "Close");
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", { "aria-label": "Keys" }, el("h2", "", "Keys"), el("dl", "", ...rows), close);
  return dialog;
}
