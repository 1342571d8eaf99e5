import { keyOf } from "./run.js";

/** @type {{id: string, name: string, admits(test: Test): boolean}[]} */
export const FILTERS = [
  { id: "all", name: "All", admits: () => true },
  { id: "fail", name: "Failed", admits: ({ outcome }) => outcome === "fail" || outcome === "error" },
  { id: "unfinished", name: "Unfinished", admits: ({ outcome }) => outcome === "unfinished" },
  { id: "flaky", name: "Flaky", admits: ({ outcome }) => outcome === "flaky" },
  { id: "quarantined", name: "Quarantined", admits: ({ outcome }) => outcome === "quarantined" },
  { id: "xfail", name: "Expected failures", admits: ({ outcome }) => outcome === "xfail" },
  { id: "skip", name: "Skipped", admits: ({ outcome }) => outcome === "skip" },
  { id: "pass", name: "Passed", admits: ({ outcome }) => outcome === "pass" || outcome === "flaky" },
  { id: "warned", name: "Warned", admits: ({ warnings }) => Boolean(warnings) },
  { id: "traced", name: "Traced", admits: ({ tries }) => tries.some((each) => each.trace > 0) },
];

/** @param {Test} test */
function searchedText(test) {
  const parts = [keyOf(test), ...(test.warnings || [])];
  for (const { player, more } of test.tries) parts.push(player, more.message || "", more.output || "");
  return parts.join("\n").toLowerCase();
}

/**
 * The tests that the filter admits, and that have every word of the query.
 * @param {Test[]} tests @param {typeof FILTERS[0]} filter @param {string} query
 */
export function matching(tests, filter, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return tests.filter(
    (test) =>
      filter.admits(test) &&
      words.every((word) => (test.searched || (test.searched = searchedText(test))).includes(word)),
  );
}
