// Steps through a worked solution, one cell at a time. The page is complete without it.

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

// A stop is a cell's working, or a section that has none.
const sections = all("section");
/** @type {{section: HTMLElement, working?: HTMLElement}[]} */
const stops = sections.flatMap((section) => {
  const workings = all(".working", section);
  return workings.length ? workings.map((working) => ({ section, working })) : [{ section }];
});
// The stop reached, or -1 while the whole solution is shown.
let place = -1;

/**
 * @param {HTMLElement} section
 * @param {HTMLElement} [working]
 */
function select(section, working) {
  for (const name of ["focus", "operand", "shown"]) {
    all(`.${name}`).forEach((element) => element.classList.remove(name));
  }
  if (!working) return;
  working.classList.add("shown");
  const operands = (working.dataset.uses ?? "").split(" ");
  for (const cell of all("[data-cell]", section)) {
    cell.classList.toggle("focus", cell.dataset.cell === working.dataset.of);
    cell.classList.toggle("operand", operands.includes(cell.dataset.cell ?? ""));
  }
}

/** @param {number} target */
function go(target) {
  place = Math.max(-1, Math.min(target, stops.length - 1));
  all(".later, .waiting").forEach((element) => element.classList.remove("later", "waiting"));
  const { section, working } = stops[place] ?? {};
  select(section, working);
  next.textContent = section ? "Next" : "Step through";
  [back, rest, whole].forEach((button) => (button.hidden = !section));
  status.textContent = section
    ? "The arrow keys work too."
    : "Or click any worked cell to see its arithmetic.";
  if (!section) return;

  const ahead = stops.slice(place + 1).filter((stop) => stop.section === section);
  const hidden = new Set(ahead.map((stop) => stop.working?.dataset.of));
  const later = [
    ...sections.slice(sections.indexOf(section) + 1),
    ...all("[data-cell]", section).filter((cell) => hidden.has(cell.dataset.cell)),
    ...(ahead.length ? all(".notice", section) : []),
  ];
  later.forEach((element) => element.classList.add("later"));
  working?.parentElement?.classList.add("waiting");
  window.scrollTo(0, document.body.scrollHeight);
  if (!working && section.getBoundingClientRect().top < 0) section.scrollIntoView();
}

// To the last cell of this part, or on to the next part if it is finished.
function finish() {
  go(Math.max(place + 1, stops.findLastIndex((stop) => stop.section === stops[place].section)));
}

const bar = document.body.appendChild(document.createElement("nav"));
/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const element = bar.appendChild(document.createElement("button"));
  element.textContent = label;
  element.addEventListener("click", action);
  return element;
}
const back = button("Back", () => go(Math.max(place - 1, 0)));
const next = button("Next", () => go(place + 1));
const rest = button("Fill in the rest", finish);
const whole = button("Show all", () => go(-1));
const status = bar.appendChild(document.createElement("output"));
next.className = "main";

document.addEventListener("keydown", (event) => {
  const control = { ArrowRight: next, ArrowLeft: back, Escape: whole }[event.key];
  if (!control || control.hidden || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control.click();
});

// A click on a cell shows its working, wherever in the solution that was done.
document.addEventListener("click", (event) => {
  const cell = event.target instanceof Element && event.target.closest("[data-cell]:not(.later)");
  if (!(cell instanceof HTMLElement)) return;
  const article = cell.closest("article");
  const stop = stops.find(
    ({ section, working }) => article?.contains(section) && working?.dataset.of === cell.dataset.cell,
  );
  if (!stop?.working) return;
  select(stop.section, stop.working);
  const isHere = stop.section.contains(cell);
  stop.working.scrollIntoView({ block: isHere ? "nearest" : "center" });
});

document.documentElement.style.scrollPaddingBottom = "5em";
document.body.classList.add("live");
go(-1);
