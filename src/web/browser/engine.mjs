// Starts the WebAssembly engine and speaks to it. The other side is in src/web/engine/.

/**
 * One press of a roll button, and then each part of its result that was rolled again.
 * @typedef {{ seed: number, answers: string[] }} Luck
 * @typedef {Luck & { name: string, values: [string, string][], rerolls: (Luck & { part: number })[] }} Call
 */
/** @typedef {{ words: string, bold: boolean, italic: boolean, link: string | null, part: number | null }} Run */
/** @typedef {{ kind: "plain" } | { kind: "heading", level: number } | { kind: "item", depth: number }} LineKind */
/** @typedef {LineKind & { runs: Run[] }} Line */
/**
 * @typedef {object} Rolled
 * @property {string} text
 * @property {Line[]} lines
 * @property {(string | null)[]} parts What the first few hundred parts are called.
 * @property {string[]} effects
 * @property {string} tree
 * @property {[string, number][]} landed
 * @property {[string, number][]} drawn
 * @property {boolean} changes
 * @property {boolean} independent
 */
/** @typedef {{ lines: Line[], text: string, default: string, options: string[], complaint: string | null }} Asked */
/** @typedef {{ name: string, failure: string | null }} Verdict */
/** @typedef {{ files: [string, string][], library: [string, string][], names: string[] }} Shelf */
/** @typedef {{ open: Shelf } | { roll: Call & { instead?: boolean } } | { test: number } | "reset"} EngineRequest */
/** @typedef {{ ready?: true, rolled?: Rolled, asked?: Asked, tested?: Verdict[], failed?: string }} Reply */
/** @typedef {(request: EngineRequest) => Reply} Engine */
/** @typedef {{ memory: WebAssembly.Memory, tumble_buffer(length: number): number, tumble_respond(): number }} Exports */

/**
 * The engine imports nothing, so a table can reach neither the page nor the network.
 * @param {WebAssembly.Module} module
 * @returns {Promise<Engine>}
 */
export async function instantiate(module) {
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module)).exports);
  /** @param {number} length */
  const buffer = (length) => {
    // The address is unsigned, and making room may move the memory.
    const address = exports.tumble_buffer(length) >>> 0;
    return new Uint8Array(exports.memory.buffer, address, length);
  };
  return (request) => {
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    buffer(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(buffer(exports.tumble_respond())));
  };
}
