// Gives a set of tables its buttons, and sees each roll through.

/** @import { Kit } from "./campaign.mjs" */
/** @import { Call, Rolled } from "./engine.mjs" */
/** @import { Controls } from "./section.mjs" */
import { Campaign } from "./campaign.mjs";
import { button, element } from "./dom.mjs";
import { linkedRoll, linkTo } from "./link.mjs";
import { failureCard, questionCard, recentItem, resultCard } from "./result.mjs";
import { centre, Section } from "./section.mjs";
import { spoken } from "./words.mjs";

/**
 * What an export carries beside its markup. Only a snippet has `style`.
 * @typedef {Kit & { edition: string, controls: Controls[], style: string | null }} Payload
 */

const MOST_RECENT = 20;

export class Roller {
  #edition;
  #campaign;
  /** @type {Map<string, Section>} */
  #sections = new Map();
  /** @type {HTMLElement[]} */
  #marked = [];
  #status = element("p", { className: "unseen", role: "status" });
  #recent = element("ol", {});
  #panel = element("section", { className: "recent" });

  /**
   * @param {Element} root
   * @param {Payload} payload
   */
  constructor(root, payload) {
    this.#edition = payload.edition;
    this.#campaign = new Campaign(payload);
    root.querySelectorAll(".entry").forEach((entry, index) => {
      const controls = payload.controls[index];
      if (controls) this.#sections.set(controls.name, new Section(entry, controls, (own) => this.#press(own)));
    });
    const again = button("Start again", "quiet", () => this.#startAgain());
    this.#panel.append(element("div", { className: "heading" }, element("h2", {}, "Recent results"), again));
    this.#panel.append(this.#recent);
    root.querySelector(".entries")?.after(this.#panel, this.#status);
    root.querySelector(".credits")?.append(...payload.files.map(downloadButton));
    root.addEventListener("click", (event) => followReference(root, event));
    // A blog's other readers should not pay for an engine that they never use.
    for (const sign of ["pointerover", "focusin"]) {
      root.addEventListener(sign, () => this.#campaign.engine(), { once: true });
    }
  }

  /**
   * Makes the roll that the address asks for, if it is one of these tables'.
   * @param {boolean} isAlone Whether a link to other tables can only be a mistake.
   */
  async followLink(isAlone) {
    const linked = linkedRoll();
    if (!linked || (linked.edition !== this.#edition && !isAlone)) return;
    const last = linked.recipe.pop();
    const [first] = this.#sections.values();
    const section = (last && this.#sections.get(last.name)) ?? first;
    if (!section) return;
    if (linked.edition !== this.#edition) {
      this.#fail(section, "These tables have changed since that link was made, so its roll cannot be shown.");
    } else if (!last) {
      this.#fail(section, "That link is damaged. Part of it may have been cut off.");
    } else {
      await this.#startAgain();
      for (const call of linked.recipe) await this.#campaign.roll(call);
      if (await this.#roll(section, last)) section.fill(last.values);
    }
    section.reveal();
  }

  /** @param {Section} section */
  #press(section) {
    this.#roll(section, { name: section.name, values: section.values(), rerolls: [], ...freshLuck() });
  }

  /**
   * @param {Section} section
   * @param {Call} call
   * @param {Call} [replaced] The roll whose place it takes.
   * @returns {Promise<boolean>} Whether there was a result.
   */
  async #roll(section, call, replaced) {
    const { rolled, asked, failed, recipe, changes } = await this.#campaign.roll(call, replaced);
    if (rolled) {
      const link = linkTo(this.#edition, recipe);
      /** @param {number} part */
      const reroll = (part) =>
        this.#roll(section, { ...call, rerolls: [...call.rerolls, { part, ...freshLuck() }] }, call);
      section.show(resultCard(rolled, call, link, reroll));
      // Other results were rolled in a campaign that is no more.
      for (const other of this.#sections.values()) if (other !== section && changes) other.settle();
      this.#recent.prepend(recentItem(section.title, rolled, link));
      this.#recent.children[MOST_RECENT]?.remove();
      this.#mark(rolled);
      this.#announce([`${section.title}: ${spoken(rolled.lines)}`, ...rolled.effects].join("\n"));
    } else if (asked) {
      const { card, first } = questionCard(asked, (answer) => {
        if (answer === undefined) section.show();
        else this.#roll(section, answered(call, answer, asked.complaint !== null), replaced);
      });
      section.show(card);
      first?.focus();
      this.#announce(asked.complaint ?? spoken(asked.lines));
    } else {
      this.#fail(section, failed ?? "");
    }
    return rolled !== undefined;
  }

  /**
   * @param {Section} section
   * @param {string} message
   */
  #fail(section, message) {
    const card = failureCard(message);
    // An empty deck, or a refusal, may be the doing of earlier rolls.
    if (this.#campaign.hasChanged) card.append(button("Start again", "quiet", () => this.#startAgain()));
    section.show(card);
    this.#announce(message);
  }

  /**
   * Highlights the rows that came up, and strikes out those that have left their decks.
   * @param {Pick<Rolled, "landed" | "drawn">} rolled
   */
  #mark({ landed, drawn }) {
    /** @param {[string, number][]} places */
    const rows = (places) => places.flatMap(([name, index]) => this.#sections.get(name)?.row(index) ?? []);
    const [current, gone] = [rows(landed), rows(drawn)];
    for (const row of this.#marked) {
      row.ariaCurrent = null;
      row.classList.remove("drawn");
    }
    for (const row of current) row.ariaCurrent = "true";
    for (const row of gone) row.classList.add("drawn");
    this.#marked = [...current, ...gone];
    // Each table shows the first of its rows that came up.
    new Map(current.reverse().map((row) => [row.parentElement, row])).forEach(centre);
  }

  /** @param {string} words */
  #announce(words) {
    // A new node, so that a screen reader speaks the same result twice running.
    this.#status.replaceChildren(element("span", {}, words));
  }

  async #startAgain() {
    await this.#campaign.reset();
    for (const section of this.#sections.values()) section.show();
    if (this.#panel.matches(":focus-within")) this.#sections.values().next().value?.reveal();
    this.#recent.replaceChildren();
    this.#mark({ landed: [], drawn: [] });
    this.#announce("Started again.");
  }
}

function freshLuck() {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return { seed, answers: [] };
}

/**
 * The same call with one more answer, for its latest reroll if it has any.
 * @param {Call} call
 * @param {string} answer
 * @param {boolean} isCorrection
 */
function answered(call, answer, isCorrection) {
  const copy = structuredClone(call);
  const { answers } = copy.rerolls.at(-1) ?? copy;
  if (isCorrection) answers.pop();
  answers.push(answer);
  return copy;
}

/** @param {[string, string]} file */
function downloadButton([name, text]) {
  return button(`Download ${name}`, "download", () => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/**
 * Follows a link from one table to another. Browsers do not look for anchors inside a shadow root.
 * @param {Element} root
 * @param {Event} event
 */
function followReference(root, event) {
  const anchor = event.target instanceof HTMLAnchorElement && event.target.getAttribute("href");
  const entry = Array.from(root.querySelectorAll(".entry")).find(({ id }) => `#${id}` === anchor);
  if (!entry || root.getRootNode() === document) return;
  event.preventDefault();
  entry.scrollIntoView();
  entry.querySelector("button")?.focus({ preventScroll: true });
}
