import { testView } from "./detail.js";
import { button, dispatchKey, el, fill } from "./dom.js";
import { header } from "./header.js";
import { helpDialog } from "./help.js";
import { forgetPlace, readLink, updateLink } from "./link.js";
import { overview } from "./overview.js";
import { keyOf, readRun, tellingTry } from "./run.js";
import { sidebar } from "./sidebar.js";
import { visible } from "./text.js";

const THEME_KEY = "orkige-testd theme";

/**
 * Returns the theme that the user last chose. A page that a CI server shows in a sandbox has no storage.
 * @param {string} [chosen] Is stored first.
 */
function storedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem(THEME_KEY, chosen);
    return localStorage.getItem(THEME_KEY);
  } catch {
    return chosen;
  }
}

function start() {
  const run = readRun();
  const main = el("main", { tabindex: -1 });
  const help = helpDialog();
  const side = sidebar(run, (test) => open(tellingTry(test)));
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  /** @type {View | undefined} */
  let view;

  /** @param {View} next @param {Test} [test] */
  function present(next, test) {
    const hadFocus = main.contains(document.activeElement);
    view = next;
    fill(main, view.node);
    main.scrollTop = 0;
    view.paint?.();
    side.list.select(test);
    toOverview.setAttribute("aria-pressed", String(!test));
    if (hadFocus) main.focus();
  }

  /** @param {Try} one */
  function open(one, frame = NaN) {
    const { test } = one;
    view?.close?.();
    present(testView(run, one, frame, open), test);
    const number = test.tries.length > 1 ? String(test.tries.indexOf(one) + 1) : "";
    updateLink({ view: "", test: keyOf(test), try: number, frame: Number.isNaN(frame) ? "" : String(frame) });
  }

  function openOverview() {
    view?.close?.();
    present(overview(run, open));
    updateLink({ view: "overview", test: "", try: "", frame: "" });
  }

  function followLink() {
    const link = readLink();
    forgetPlace();
    side.narrow(link.get("search") || "", link.get("show") || "");
    const key = link.get("test");
    const named = key === null ? undefined : run.tests.find((test) => keyOf(test) === key);
    const [first] = run.tests;
    if (named) open(named.tries[Number(link.get("try")) - 1] || tellingTry(named), parseInt(link.get("frame") || ""));
    else if (link.has("view") || !first) openOverview();
    else if (!["pass", "skip", "xfail"].includes(first.outcome)) open(tellingTry(first));
    else if (run.maps.length > 0) openOverview();
    else if (run.tests.length === 1 && (tellingTry(first).trace || tellingTry(first).more.screenshots))
      open(tellingTry(first));
    else openOverview();
    if (key !== null && !named) main.prepend(el("p", "note flaky", `This run has no test ${key}.`));
  }

  /** @param {boolean} isDark */
  function setTheme(isDark) {
    root.classList.toggle("dark", isDark);
    fill(theme, isDark ? "Light" : "Dark");
    view?.paint?.();
  }

  const keys = {
    "/"() {
      side.search.focus();
      side.search.select();
    },
    j: () => side.list.move(1),
    k: () => side.list.move(-1),
    o: openOverview,
    t: () => setTheme(storedTheme(root.classList.contains("dark") ? "light" : "dark") === "dark"),
    "?": () => help.showModal(),
  };
  const toOverview = button({ title: "Overview (O)" }, keys.o, run.maps.length > 0 ? "Maps" : "Timeline");
  const theme = button({ title: "Light or dark (T)" }, keys.t);
  const top = header(run, [toOverview, theme, button({ title: "Keys (?)" }, keys["?"], "Keys")]);
  const followTheme = () => setTheme(storedTheme() ? storedTheme() === "dark" : dark.matches);
  followTheme();
  document.title = visible(document.title);
  document.getElementById("plain")?.replaceWith(el("div", "page", top, side.node, main, help));
  followLink();
  side.list.node.focus({ preventScroll: true });

  dark.addEventListener("change", followTheme);
  addEventListener("hashchange", followLink);
  new ResizeObserver(() => view?.paint?.()).observe(main);
  // What the mouse has pressed would otherwise keep Space and the arrows for itself.
  addEventListener("click", ({ target, detail }) => {
    const pressed = target instanceof Element && target.closest("button, option");
    if (detail > 0 && pressed && !pressed.closest("dialog")) main.focus({ preventScroll: true });
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.matches(":hover")) main.focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const ownsKey =
      target.matches("input, select") ||
      (event.key === " " && target.matches("button")) ||
      (event.key.startsWith("Arrow") && target.matches("pre, .code"));
    if (!ownsKey && !document.querySelector("dialog[open]")) dispatchKey(event, { ...view?.keys, ...keys });
  });
}

start();
