// One table or procedure on the page: its controls, its latest result and its rows.

import { element, menu } from "./dom.mjs";

/**
 * An input for one parameter. Left at `value`, it is not passed at all.
 * @typedef {{ name: string, label: string, value: string, hint: string, required: boolean, options: string[] }} Field
 */
/** @typedef {{ name: string, title: string, verb: string, fields: Field[] }} Controls */

export class Section {
  #root;
  #rows;
  #inputs;
  #button;
  #stage = element("div", { className: "stage" });

  /**
   * @param {Element} root
   * @param {Controls} controls
   * @param {(section: Section) => void} onRoll
   */
  constructor(root, { name, title, verb, fields }, onRoll) {
    this.name = name;
    this.title = title;
    this.#root = root;
    this.#rows = root.querySelector("tbody")?.rows;
    this.#inputs = fields.map((field) => ({ field, input: inputFor(field) }));
    this.#button = element("button", { className: "roll", ariaLabel: `${verb} ${title}` }, verb);
    const labels = this.#inputs.map(({ field, input }) =>
      element("label", { className: field.name === "plus" ? "modifier" : "" }, element("span", {}, field.label), input),
    );
    const form = element("form", { className: "controls" }, ...labels, this.#button);
    form.onsubmit = (event) => {
      event.preventDefault();
      onRoll(this);
    };
    const heading = root.querySelector(".heading");
    heading?.append(form);
    heading?.after(this.#stage);
  }

  /** @returns {[string, string][]} What the reader has filled in. */
  values() {
    const filled = this.#inputs.filter(({ field, input }) => ![field.value, ""].includes(input.value.trim()));
    return filled.map(({ field, input }) => [field.name, input.value.trim()]);
  }

  /** @param {[string, string][]} values */
  fill(values) {
    const given = new Map(values);
    for (const { field, input } of this.#inputs) input.value = given.get(field.name) ?? field.value;
  }

  /** @param {Node[]} cards */
  show(...cards) {
    const losesFocus = this.#stage.matches(":focus-within");
    const place = this.#parts().findIndex((part) => part.matches(":focus"));
    this.#stage.replaceChildren(...cards);
    if (losesFocus) (this.#parts()[place] ?? this.#button).focus();
  }

  /** Makes the parts of the result on show into plain words. */
  settle() {
    for (const part of this.#parts()) part.replaceWith(...part.childNodes);
  }

  #parts() {
    return Array.from(this.#stage.querySelectorAll("span")).filter((span) => span.matches(".part"));
  }

  reveal() {
    this.#root.scrollIntoView();
    this.#button.focus({ preventScroll: true });
  }

  /** @param {number} index */
  row(index) {
    return this.#rows?.[index];
  }
}

/** @param {Field} field */
function inputFor({ value, hint, required, options }) {
  if (options.length) return menu(options, value);
  return element("input", { value, placeholder: hint, required, autocapitalize: "off", spellcheck: false });
}

/**
 * Brings a row into the middle of its table's own scrolling box, without moving the page.
 * @param {HTMLElement} row
 */
export function centre(row) {
  const box = row.closest(".rows");
  if (!box || box.scrollHeight <= box.clientHeight) return;
  const [inner, outer] = [row.getBoundingClientRect(), box.getBoundingClientRect()];
  box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
}
