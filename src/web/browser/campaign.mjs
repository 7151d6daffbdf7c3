// The rolls made on one page, and the engine that remembers what they changed.

/** @import { Call, Engine, Reply } from "./engine.mjs" */
import { instantiate } from "./engine.mjs";
import { unpack } from "./unpack.mjs";

/**
 * What it takes to start. The engine is packed, and so is the library, which is JSON.
 * @typedef {{ engine: string, files: [string, string][], library: string, names: string[] }} Kit
 */

const CANNOT_START = "These tables cannot be rolled here. WebAssembly is turned off, or part of the page is missing.";
const TOO_MUCH = "This roll goes too deep or grows too big for this browser. Nothing has changed.";

export class Campaign {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  /** @type {Promise<Engine> | undefined} */
  #engine;
  /** @type {Call[]} The rolls that changed something, in order. */
  #history = [];
  #kit;

  /** @param {Kit} kit */
  constructor(kit) {
    this.#kit = kit;
  }

  /** Starts the engine, unless it has been started. One that cannot start says so in every reply. */
  engine() {
    this.#engine ??= this.#start().catch(() => () => ({ failed: CANNOT_START }));
    return this.#engine;
  }

  /** @returns {Promise<Engine>} */
  async #start() {
    const { files, names } = this.#kit;
    this.#module ??= unpack(this.#kit.engine).arrayBuffer().then(WebAssembly.compile);
    const engine = await instantiate(await this.#module);
    const library = await unpack(this.#kit.library).json();
    const opened = engine({ open: { files, library, names } });
    if (!opened.ready) return () => opened;
    for (const roll of this.#history) engine({ roll });
    return engine;
  }

  /**
   * Makes a roll. `recipe` is every roll that it takes to get the same result in a fresh campaign.
   * @param {Call} call
   * @param {Call} [replaced] A roll to take back first. No later one has changed anything.
   * @returns {Promise<Reply & { recipe: Call[], changes: boolean }>}
   */
  async roll(call, replaced) {
    const engine = await this.engine();
    try {
      const instead = replaced !== undefined && this.#history.at(-1) === replaced;
      const reply = engine({ roll: { ...call, instead } });
      if (!reply.rolled) return { ...reply, recipe: [], changes: false };
      if (instead) this.#history.pop();
      const recipe = reply.rolled.independent ? [call] : [...this.#history, call];
      if (reply.rolled.changes) this.#history.push(call);
      return { ...reply, recipe, changes: instead || reply.rolled.changes };
    } catch {
      // The browser ran out of stack or memory. The next roll starts a new engine, and brings it back to here.
      this.#engine = undefined;
      return { failed: TOO_MUCH, recipe: [], changes: false };
    }
  }

  get hasChanged() {
    return this.#history.length > 0;
  }

  async reset() {
    this.#history = [];
    (await this.engine())("reset");
  }
}
