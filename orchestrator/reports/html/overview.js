import { block, button, el, section } from "./dom.js";
import { exploredView } from "./map.js";
import { titleOf } from "./run.js";
import { duration, grouped } from "./text.js";
import { timeline } from "./timeline.js";

/** @param {Run} run @param {(one: Try) => void} open */
function slowest(run, open) {
  const tries = run.tries.filter(({ ms }) => ms > 0).sort((a, b) => b.ms - a.ms);
  const rows = tries.slice(0, 10).map((one) => {
    const parts = [el("span", "name", titleOf(one.test)), el("span", "time", duration(one.ms))];
    const row = button({ title: one.test.file }, () => open(one), ...parts);
    row.style.setProperty("--share", `${(100 * one.ms) / tries[0].ms}%`);
    return row;
  });
  return rows.length > 0 && section("Slowest", "slowest", el("div", "card", ...rows));
}

/** @param {Run} run */
function runFacts(run) {
  const facts = Object.entries({
    Verdict: run.verdict,
    Started: run.utc,
    Took: run.ms && duration(run.ms),
    Run: run.id,
    Engine: run.engine,
    Seed: run.seed,
    Shard: run.shard,
    Filters: run.filters,
    "Filtered out": run.filtered && grouped(run.filtered),
    "Not run": run.notRun && grouped(run.notRun),
  });
  const rows = facts.flatMap(([name, value]) => (value ? [el("dt", "", name), el("dd", "", value)] : []));
  return section("This run", "", el("dl", "card", ...rows));
}

/**
 * @param {Run} run @param {(one: Try) => void} open
 * @returns {View}
 */
export function overview(run, open) {
  const chart = run.maps.length > 0 ? exploredView(run) : timeline(run, open);
  const node = el(
    "article",
    "",
    el("h2", "", "Overview"),
    chart.node,
    run.warnings && section("Warnings", "warnings", block("message flaky", run.warnings)),
    el("div", "pair", slowest(run, open), runFacts(run)),
  );
  return { ...chart, node };
}
