// Keeps what is typed on a worksheet, and hands it in. Without this, the page is one to print.

/** @typedef {{format: string, assignment: string, lesson: string, variant: string, name: string}} Paper */

const KEPT = "This browser keeps what you type, but nothing is sent. Save the file, and hand it in.";
const NOT_KEPT = "This browser will not keep what you type. Save your answers before you leave the page.";

/**
 * What is typed or chosen, by the name of its field.
 * @param {HTMLInputElement[]} fields
 */
function entries(fields) {
  /** @type {Record<string, string>} */
  const typed = {};
  for (const field of fields) {
    if (field.type !== "radio" || field.checked) typed[field.name] = field.value.trim();
    else typed[field.name] ??= "";
  }
  return typed;
}

/** @param {HTMLFormElement} form */
function start(form) {
  const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (form.querySelector(selector));
  /** @type {Paper} */
  const paper = JSON.parse(part("script.paper").textContent ?? "");
  const fields = [...form.querySelectorAll("input")];
  const answers = fields.filter((field) => field.classList.contains("answer"));
  const nameField = fields.find((field) => field.name === "student name");
  const status = part("footer [role=status]");
  const box = /** @type {HTMLTextAreaElement} */ (part("textarea"));
  const key = ["byhand", paper.assignment, paper.variant, paper.name].join(" ");
  const name = () => nameField?.value.trim() ?? paper.name;

  function showName() {
    const running = form.parentElement?.querySelector(".running bdi");
    if (running) running.textContent = name();
  }

  function keep() {
    try {
      localStorage.setItem(key, JSON.stringify(entries(fields)));
      part(".kept").textContent = KEPT;
    } catch {
      // It is said at the top too, where it is read before the work is done.
      part(".kept").textContent = part(".warning").textContent = NOT_KEPT;
    }
  }

  function restore() {
    try {
      const typed = JSON.parse(localStorage.getItem(key) ?? "{}");
      for (const field of fields) {
        if (field.type === "radio") field.checked = typed[field.name] === field.value;
        else field.value = typed[field.name] ?? "";
      }
    } catch {
      // There is nothing to restore, and `keep` says so if storage is refused.
    }
    showName();
  }

  /** @param {(text: string) => string | Promise<string>} deliver Says what it did. */
  async function handIn(deliver) {
    if (!name()) {
      nameField?.setCustomValidity("Type your name first.");
      nameField?.reportValidity();
      return;
    }
    const typed = entries(answers);
    const file = { ...paper, name: name(), saved: new Date().toISOString(), answers: typed };
    const all = Object.values(typed);
    const done = await deliver(JSON.stringify(file));
    status.textContent = `${all.filter(Boolean).length} of ${all.length} are answered. ${done}`;
  }

  /** @param {string} text */
  function save(text) {
    const link = document.createElement("a");
    const words = [paper.lesson, paper.variant, name()].join(" ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    link.download = `${words.join("-").slice(0, 60)}.json`;
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.click();
    return `Hand in ${link.download}, from your downloads. If it is not there, copy the text instead.`;
  }

  /** @param {string} text */
  async function copy(text) {
    box.hidden = false;
    box.value = text;
    box.select();
    try {
      await navigator.clipboard.writeText(text);
      return "They are copied: paste them where you hand in.";
    } catch {
      return "Copy all of the text below, and paste it where you hand in.";
    }
  }

  form.addEventListener("input", () => {
    keep();
    showName();
    nameField?.setCustomValidity("");
    box.hidden = true;
    if (status.textContent) status.textContent = "You have changed something since. Save or copy again.";
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    fields[fields.indexOf(event.target) + 1]?.focus();
  });
  // The same paper in another tab must not be overwritten by this one's older answers.
  window.addEventListener("storage", (event) => event.key === key && event.newValue && restore());
  part(".save").addEventListener("click", () => handIn(save));
  part(".copy-text").addEventListener("click", () => handIn(copy));
  part("footer").hidden = false;
  restore();
  keep();
}

for (const form of document.forms) start(form);
