import { button, el, section } from "./dom.js";
import { dataIn } from "./run.js";

/** @param {string} source @param {string} title */
function screenshotImage(source, title) {
  const image = el("img", { alt: title });
  image.src = source;
  return image;
}

/**
 * Shows a picture over the page, until a click or Escape.
 * @param {HTMLElement} parent @param {string} source @param {string} title
 */
function enlarge(parent, source, title) {
  const close = el("button", { "aria-label": "Close" }, screenshotImage(source, title));
  const dialog = el("dialog", { class: "enlarged", "aria-label": title }, close, el("p", "", title));
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  parent.append(dialog);
  dialog.showModal();
}

/** @param {ScreenshotData} data */
function screenshotFigure([name, frame, block]) {
  const title = `${name || "Where it failed"}, frame ${frame}`;
  const png = dataIn(document.getElementById(`screenshot-${block}`));
  const source = `data:image/png;base64,${png}`;
  /** @type {HTMLElement} */
  const figure = el(
    "figure",
    name ? "" : "fail",
    png
      ? button({ title: "Enlarge" }, () => enlarge(figure, source, title), screenshotImage(source, title))
      : el("p", "absent", "The page had no room for this screenshot, but the artifact has it."),
    el("figcaption", "", title),
  );
  return figure;
}

/** @param {ScreenshotData[]} screenshots */
export function gallery(screenshots) {
  const figures = el("div");
  for (const each of screenshots) figures.append(screenshotFigure(each));
  return section(screenshots.length > 1 ? "Screenshots" : "Screenshot", "screenshots", figures);
}
