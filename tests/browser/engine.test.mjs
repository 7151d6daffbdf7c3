// The engine must give what the native binary gives, seed for seed.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { instantiate } from "../../src/web/browser/engine.mjs";
import { decompress } from "../../src/web/browser/unpack.mjs";
import { attempt, project, tumble } from "./support.mjs";

const SEEDS = [1, 2, 2 ** 48 - 1];
const FOLDERS = ["tests/language", "tables", "examples"];

const builds = { committed: join(project, "src/web/engine.wasm.xz"), fresh: process.env.FRESH_ENGINE };
const engines = [];
for (const [build, path] of Object.entries(builds).filter(([, path]) => path)) {
  const bytes = await decompress(readFileSync(path)).arrayBuffer();
  engines.push([build, await instantiate(await WebAssembly.compile(bytes))]);
}

const read = (path) => readFileSync(join(project, path), "utf8");
const inFolder = (folder) => readdirSync(join(project, folder), { recursive: true }).map((name) => `${folder}/${name}`);
const paths = FOLDERS.flatMap(inFolder).filter((path) => path.endsWith(".tbl"));
const bundled = paths.filter((path) => path === `tables/${basename(path)}`);
const library = bundled.map((path) => [basename(path, ".tbl"), read(path)]);
const everyFile = paths.map((path) => [path, read(path)]);

/** Takes the default for every question, and gives those answers with the reply. */
function rollThrough(engine, name, seed) {
  engine("reset");
  for (const answers = []; ;) {
    const reply = engine({ roll: { name, seed, values: [], answers } });
    if (!reply.asked) return { ...reply, answers };
    answers.push(reply.asked.default);
  }
}

function assertAgrees(reply, native, where) {
  if (reply.rolled) {
    const { text, effects, tree } = reply.rolled;
    const printed = `${[text, ...effects].filter(Boolean).join("\n")}\n\n${tree}`.trimStart();
    // The engine cuts a very long tree short.
    const shown = printed.replace(/…$/, "");
    assert.equal(native.stdout.trimStart().slice(0, shown === printed ? undefined : shown.length), shown, where);
  } else {
    assert.equal(native.status, 1, where);
    assert.ok(native.stderr.includes(reply.failed), `${where}: ${reply.failed}\n${native.stderr}`);
  }
}

for (const path of paths) {
  test(`${path} gives the same results in ${engines.map(([build]) => `the ${build} engine`).join(" and ")}`, () => {
    const listed = JSON.parse(tumble("list", path, "--json")).filter((item) => item.file === path && item.usage);
    const names = listed.map((item) => item.name);
    const files = [[path, read(path)], ...everyFile];
    for (const [, engine] of engines) assert.deepEqual(engine({ open: { files, library, names } }), { ready: true });

    for (const seed of SEEDS) {
      const { tests } = JSON.parse(attempt("test", path, "--seed", `${seed}`, "--json").stdout);
      const verdicts = tests.map(({ name, passed }) => [name, passed]);
      for (const [build, engine] of engines) {
        const own = engine({ test: seed }).tested.map(({ name, failure }) => [name, failure === null]);
        assert.deepEqual(own, verdicts, `${build} engine, seed ${seed}`);
      }
      for (const name of names) {
        const replies = engines.map(([build, engine]) => [build, rollThrough(engine, name, seed)]);
        const answers = replies[0][1].answers.map((answer) => `--answer=${answer}`);
        const native = attempt("roll", path, name, "--seed", `${seed}`, "--explain", ...answers);
        for (const [build, reply] of replies) assertAgrees(reply, native, `${build} engine, ${name}, seed ${seed}`);
      }
    }
  });
}
