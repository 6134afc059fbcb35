// Marks a practice worksheet, by ranges that were worked out when it was exported.

/**
 * @typedef {object} Rule
 * @property {number} marks
 * @property {string} [word] The right answer, if it is no number.
 * @property {[number, number][]} [ranges] The right numbers, ends included.
 * @property {[number, number][]} [proved] A figure that proves a slip, and its sentence.
 * @property {[number, number][]} [possible] What a slip gives, and its sentence.
 * @property {string} [why] Why the right answer is right.
 *
 * @typedef {{tolerance: number, rules: Record<string, Rule>, sentences: string[]}} Marking
 * @typedef {{verdict: "right" | "wrong" | "unread", advice: string}} Mark
 */

/**
 * @param {string} typed
 * @param {Rule} rule
 * @param {Marking} marking
 * @returns {Mark}
 */
function mark(typed, rule, { tolerance, sentences }) {
  const plain = typed.normalize("NFKC").toLowerCase().replace(/[−–]/g, "-").replace(",", ".");
  const text = plain.replace(/^[=≈~]\s*/, "").replace(/^-(inf|infinity|∞)$/, "masked");
  const number = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(text) ? Number(text) : NaN;
  const noise = tolerance * 1e-6;
  if (text === rule.word || rule.ranges?.some(([low, high]) => low - noise <= number && number <= high + noise)) {
    return { verdict: "right", advice: rule.why ?? "" };
  }
  const isChoice = rule.word !== undefined && rule.word !== "masked";
  if (Number.isNaN(number) && text !== "masked" && !isChoice) {
    return { verdict: "unread", advice: "To check it here, type one number, such as -0.25." };
  }
  const slip =
    rule.proved?.find(([figure]) => figure === number) ??
    rule.possible?.find(([value]) => Math.abs(value - number) <= tolerance);
  return { verdict: "wrong", advice: slip ? sentences[slip[1]] : "Not right. Work it through again." };
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/**
 * Gives a section its button, and returns what marks it and counts its marks.
 * @param {Element} section
 * @param {Marking} marking
 * @param {string} id
 */
function checker(section, marking, id) {
  const fields = [...section.querySelectorAll("input")].filter((field) => field.matches(".answer"));
  if (!fields.length) return () => 0;
  const panel = add(section, "div");
  panel.className = "check";
  const button = add(panel, "button", "Check");
  button.type = "button";
  button.ariaLabel = `Check ${section.querySelector("h2")?.textContent}`;
  const report = add(panel, "div");
  report.role = "status";

  function clear() {
    report.replaceChildren();
    for (const field of fields) {
      for (const name of ["data-verdict", "aria-invalid", "aria-describedby"]) field.removeAttribute(name);
    }
  }

  function check() {
    clear();
    const count = new Set(fields.map((field) => field.name)).size;
    const filled = fields.filter((field) => (field.type === "radio" ? field.checked : field.value.trim()));
    const summary = add(report, "p");
    let [right, marks] = [0, 0];
    for (const [place, field] of filled.entries()) {
      const rule = marking.rules[field.name];
      const { verdict, advice } = mark(field.value.trim(), rule, marking);
      field.dataset.verdict = verdict;
      field.ariaInvalid = String(verdict !== "right");
      if (verdict === "right") [right, marks] = [right + 1, marks + rule.marks];
      if (!advice) continue;
      const line = add(report, "p");
      add(line, "strong", `${{ right: "✓", wrong: "✗", unread: "?" }[verdict]} ${field.name} `);
      line.append(advice);
      line.id = `${id}-${place}`;
      field.setAttribute("aria-describedby", line.id);
    }
    const blank = count - filled.length;
    summary.textContent = `${right} of ${count} right${blank ? `, ${blank} blank` : ""}.`;
    return marks;
  }

  button.addEventListener("click", check);
  // The advice stays in sight while a cell is mended, but that cell's verdict is out of date.
  section.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.type === "radio") clear();
    for (const name of ["data-verdict", "aria-invalid"]) target.removeAttribute(name);
  });
  return check;
}

for (const [paper, form] of [...document.forms].entries()) {
  /** @type {Marking} */
  const marking = JSON.parse(form.querySelector("script.marking")?.textContent ?? "");
  const sections = [...form.querySelectorAll("section")];
  const checks = sections.map((section, place) => checker(section, marking, `advice-${paper}-${place}`));
  const panel = form.insertBefore(document.createElement("div"), form.querySelector("footer"));
  panel.className = "check total";
  const button = add(panel, "button", "Check everything");
  button.type = "button";
  const total = add(panel, "p");
  total.role = "status";
  const sum = (/** @type {number[]} */ marks) => Number(marks.reduce((a, b) => a + b, 0).toFixed(6));
  button.addEventListener("click", () => {
    const [marks, most] = [checks.map((check) => check()), Object.values(marking.rules).map((rule) => rule.marks)].map(sum);
    const alone = "This page marks each box alone, so one that follows from an earlier mistake counts as wrong. Mend the first mistake first.";
    total.textContent = `${marks} of ${most} marks. ${marks < most ? alone : ""}`;
  });
  form.addEventListener("input", () => total.replaceChildren());
}
