// Links that reproduce a roll. All of it is after the `#`, so none of it goes to a server.

/** @import { Call } from "./engine.mjs" */

/**
 * @param {string} edition Tells these tables from any others, and from other versions of them.
 * @param {Call[]} recipe
 */
export function linkTo(edition, recipe) {
  const json = JSON.stringify(recipe.map((call) => [call.name, call.seed, call.values, call.answers, ...call.rerolls]));
  const binary = Array.from(new TextEncoder().encode(json), (byte) => String.fromCharCode(byte)).join("");
  const link = new URL(location.href);
  link.hash = `tumble.${edition}.${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return link.href;
}

/**
 * The roll that this page's address asks for, if any. A damaged link has an empty recipe.
 * @returns {{ edition: string, recipe: Call[] } | undefined}
 */
export function linkedRoll() {
  const [mark, edition = "", encoded = ""] = location.hash.split(".");
  if (mark !== "#tumble") return undefined;
  try {
    const binary = atob(encoded.replaceAll("-", "+").replaceAll("_", "/"));
    const json = new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
    /** @type {[string, number, [string, string][], string[], ...Call["rerolls"]][]} The engine checks these. */
    const calls = JSON.parse(json);
    const recipe = calls.map(([name, seed, values, answers, ...rerolls]) => ({ name, seed, values, answers, rerolls }));
    return { edition, recipe };
  } catch {
    return { edition, recipe: [] };
  }
}
