// How a result, a question and a failure are shown.

/** @import { Asked, Call, Rolled } from "./engine.mjs" */
/** @import { MakePart } from "./words.mjs" */
import { button, element, menu } from "./dom.mjs";
import { blocks } from "./words.mjs";

/** With more options than this, a question has a menu in place of buttons. */
const MOST_BUTTONS = 12;

/**
 * @param {Rolled} rolled
 * @param {MakePart} [makePart]
 */
function resultBody({ text, lines, effects }, makePart) {
  const told = text || effects.length ? blocks(lines, makePart) : ["Done."];
  const words = element("div", { className: "words", dir: "auto" }, ...told);
  const items = effects.map((line) => element("li", {}, line));
  return items.length ? [words, element("ul", { className: "effects", ariaLabel: "Effects" }, ...items)] : [words];
}

/**
 * A real button cannot run on from one line to the next.
 * @param {Rolled} rolled
 * @param {(part: number) => void} reroll
 * @returns {MakePart}
 */
function partMaker({ parts }, reroll) {
  return (part, ...words) => {
    const title = `Roll ${parts[part] ?? "this"} again`;
    const made = element("span", { className: "part", role: "button", tabIndex: 0, title }, ...words);
    // Dragging across the words, to copy them, ends in a click too.
    made.onclick = () => getSelection()?.type === "Range" || reroll(part);
    made.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      reroll(part);
    };
    return made;
  };
}

/**
 * A link that copies itself, where the browser allows that.
 * @param {string} href
 */
function shareLink(href) {
  const link = element("a", { href, className: "share", ariaLive: "polite" }, "Link to this roll");
  link.onclick = async (event) => {
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(href);
      link.textContent = "Link copied";
    } catch {
      history.replaceState(history.state, "", href);
      link.textContent = "The link is in the address bar";
    }
  };
  return link;
}

/**
 * @param {Rolled} rolled
 * @param {Call} call
 * @param {string} href
 * @param {(part: number) => void} reroll
 */
export function resultCard(rolled, { seed, rerolls }, href, reroll) {
  const details = element("details", {}, element("summary", {}, "Show the dice"), element("pre", {}, rolled.tree));
  if (!rerolls.length) details.append(element("p", { className: "seed" }, `Seed ${seed}`));
  const more = element("div", { className: "more" }, details, shareLink(href));
  return element("div", { className: "result" }, ...resultBody(rolled, partMaker(rolled, reroll)), more);
}

/**
 * @param {string} title
 * @param {Rolled} rolled
 * @param {string} href
 */
export function recentItem(title, rolled, href) {
  const heading = element("p", { className: "from" }, element("span", {}, title), shareLink(href));
  return element("li", {}, heading, ...resultBody(rolled));
}

/** @param {string} message */
export function failureCard(message) {
  return element("p", { className: "failure" }, message);
}

/**
 * @param {Asked} asked
 * @param {(answer: string | undefined) => void} reply Given `undefined` if the reader calls the roll off.
 * @returns {{ card: HTMLElement, first: HTMLElement | undefined }} `first` holds the default answer.
 */
export function questionCard(asked, reply) {
  const { options, text } = asked;
  const card = element("form", { className: "question" });
  /** @type {HTMLElement[]} */
  let controls = [];
  if (options.length > 0 && options.length <= MOST_BUTTONS) {
    controls = options.map((option) => button(option, "answer", () => reply(option)));
  } else {
    const input = options.length ? menu(options, asked.default) : element("input", { value: asked.default });
    input.ariaLabel = text;
    controls = [input, element("button", { className: "answer" }, "Answer")];
    card.onsubmit = (event) => {
      event.preventDefault();
      reply(input.value);
    };
  }
  const cancel = button("Cancel", "quiet", () => reply(undefined));
  card.onkeydown = (event) => {
    if (event.key === "Escape") cancel.click();
  };
  const said = blocks(asked.lines);
  if (said.length) card.append(element("div", { className: "said" }, ...said));
  card.append(element("fieldset", {}, element("legend", {}, text), ...controls, cancel));
  if (asked.complaint) card.append(failureCard(asked.complaint));
  return { card, first: controls[options.length <= MOST_BUTTONS ? Math.max(options.indexOf(asked.default), 0) : 0] };
}
