// Makes elements of the lines that the engine gives.

/** @import { Line, Run } from "./engine.mjs" */
import { element } from "./dom.mjs";

/** @typedef {(part: number, ...words: (Node | string)[]) => HTMLElement} MakePart */

/**
 * @param {Line[]} lines
 * @param {MakePart} [makePart] Wraps the words of a part that can be rolled again.
 */
export function blocks(lines, makePart) {
  /** @type {HTMLElement[]} */
  const made = [];
  /** @type {HTMLElement[]} The lists that are open, outermost first. */
  const lists = [];
  /** @type {HTMLElement | undefined} */
  let paragraph;
  for (const line of lines) {
    const words = inline(line.runs, makePart);
    lists.splice(line.kind === "item" ? line.depth + 1 : 0);
    if (line.kind !== "plain" || !words.length) paragraph = undefined;
    if (line.kind === "heading") {
      made.push(element(line.level === 2 ? "h3" : "h4", {}, ...words));
    } else if (line.kind === "item") {
      if (lists.length <= line.depth) {
        const list = element("ul", {});
        if (lists.length) lists.at(-1)?.lastElementChild?.append(list);
        else made.push(list);
        lists.push(list);
      }
      lists.at(-1)?.append(element("li", {}, ...words));
    } else if (paragraph) {
      paragraph.append("\n", ...words);
    } else if (words.length) {
      paragraph = element("p", {}, ...words);
      made.push(paragraph);
    }
  }
  return made;
}

/**
 * The words alone, to be spoken.
 * @param {Line[]} lines
 */
export function spoken(lines) {
  return lines.map(({ runs }) => runs.map(({ words }) => words).join("")).join("\n");
}

/**
 * A click on a link follows it, so its words are never a part as well.
 * @param {Run[]} runs
 * @param {MakePart} [makePart]
 */
function inline(runs, makePart) {
  /** @type {[Run, ...Run[]][]} */
  const groups = [];
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && (group[0].link ?? group[0].part) === (run.link ?? run.part)) group.push(run);
    else groups.push([run]);
  }
  return groups.flatMap((group) => {
    const [{ link, part }, words] = [group[0], group.map(styled)];
    if (link) return element("a", { href: link, rel: "noopener nofollow", target: "_blank" }, ...words);
    return part !== null && makePart ? makePart(part, ...words) : words;
  });
}

/** @param {Run} run */
function styled({ words, bold, italic }) {
  const inner = italic ? element("em", {}, words) : words;
  return bold ? element("strong", {}, inner) : inner;
}
