/** @type {Record<Outcome, {word: string, mark: string, rank: number}>} */
export const OUTCOMES = {
  fail: { word: "failed", mark: "✕", rank: 0 },
  error: { word: "error", mark: "!", rank: 0 },
  unfinished: { word: "unfinished", mark: "?", rank: 1 },
  flaky: { word: "flaky", mark: "~", rank: 2 },
  quarantined: { word: "failed in quarantine", mark: "q", rank: 2 },
  xfail: { word: "failed as expected", mark: "x", rank: 3 },
  skip: { word: "skipped", mark: "–", rank: 4 },
  pass: { word: "passed", mark: "✓", rank: 5 },
};

/** @param {Element | null} node */
export function dataIn(node) {
  return node && JSON.parse(node.textContent || "");
}

/** @param {Test} test */
export function keyOf(test) {
  return `${test.file}::${test.name}`;
}

/** @param {Test} test */
export function titleOf(test) {
  return test.name || "(the file)";
}

/**
 * The try that tells the most: of a flaky test, the last that failed.
 * @param {Test} test
 */
export function tellingTry({ tries, outcome }) {
  const failed = outcome === "flaky" && tries.filter((each) => each.status !== "pass").pop();
  return failed || tries[tries.length - 1];
}

/**
 * How one try ended. An expected failure has the status of a pass.
 * @param {Try} one
 */
export function outcomeOf({ status, more }) {
  return more.xfail ? "xfail" : more.quarantine !== undefined ? "quarantined" : status;
}

/** @param {Test[]} tests */
function failuresFirst(tests) {
  const textOrder = (/** @type {string} */ a, /** @type {string} */ b) => Number(a > b) - Number(a < b);
  const traced = (/** @type {Test} */ test) => Number(test.outcome !== "pass" && tellingTry(test).trace > 0);
  return tests.sort(
    (a, b) => OUTCOMES[a.outcome].rank - OUTCOMES[b.outcome].rank || traced(b) - traced(a) || textOrder(a.file, b.file),
  );
}

/** @returns {Run} */
export function readRun() {
  /** @type {RunData} */
  const data = dataIn(document.getElementById("run"));
  /** @type {Map<string, Test>[]} By file and name. */
  const known = data.words.map(() => new Map());
  /** @type {Test[]} */
  const tests = [];
  /** @type {Try[]} */
  const tries = [];
  /** @type {[number, string, string][]} */
  const warnings = [];

  for (const rows of document.querySelectorAll("script.rows")) {
    for (const row of /** @type {Row[]} */ (dataIn(rows))) {
      const [, file, name] = row;
      let test = known[file].get(name);
      if (row[0] === "warning") {
        warnings.push([file, name, row[3]]);
      } else if (row[0] === "trace") {
        if (test) test.tries[test.tries.length - 1].trace = row[3];
      } else {
        const [status, , , player, ms, at, more] = row;
        // A second result under one key must not hide the first.
        if (!test || test.outcome !== "unfinished") {
          test = { file: data.words[file], name, outcome: "unfinished", tries: [] };
          known[file].set(name, test);
          tests.push(test);
        }
        const one = { test, status, player: data.words[player], ms, at, more, trace: 0 };
        test.tries.push(one);
        tries.push(one);
        if (!more.replaced) test.outcome = more.flaky && status === "pass" ? "flaky" : outcomeOf(one);
      }
    }
    rows.remove();
  }
  for (const [file, name, message] of warnings) {
    const test = known[file].get(name);
    if (test) (test.warnings || (test.warnings = [])).push(message);
  }
  const blocks = (/** @type {string} */ name) => [...document.querySelectorAll(`script.${name}`)].map(dataIn);
  return { ...data, tests: failuresFirst(tests), tries, maps: blocks("map"), coverage: blocks("coverage") };
}
