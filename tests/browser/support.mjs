// Runs the native binary, and opens its exports in headless Chromium.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const project = fileURLToPath(new URL("../..", import.meta.url));
const binary = resolve(project, process.env.CARGO_TARGET_DIR ?? "target", "debug/tumble");
const scratch = mkdtempSync(join(tmpdir(), "tumble-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function attempt(...words) {
  const env = { ...process.env, TUMBLE_HOME: join(scratch, "home") };
  return spawnSync(binary, words, { env, cwd: project, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** What a command prints, without its last line break. It must succeed. */
export function tumble(...words) {
  const { status, stdout, stderr, error } = attempt(...words);
  if (status !== 0) throw error ?? new Error(stderr);
  return stdout.replace(/\n$/, "");
}

export function fixture(name) {
  return join(project, "tests/browser/tables", name);
}

/** Writes a scratch file, and gives its path. */
export function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/** Opens a file with no network. The test fails if it throws or fetches anything. */
export async function visit(test, browser, path, options = {}) {
  const context = await browser.newContext({ offline: true, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    if (faults.length) throw new Error(faults.join("\n"));
  });
  await page.goto(path.startsWith("file:") ? path : pathToFileURL(path).href);
  return page;
}

export function entry(page, title) {
  return page.locator(".entry").filter({ has: page.getByRole("heading", { name: title, exact: true }) });
}

/** Does `action`, and waits for what it puts under the entry's heading. */
export async function after(entry, action) {
  await entry.locator(".stage").evaluate((stage) => stage.firstElementChild?.setAttribute("data-old", ""));
  await action();
  await entry.locator(".stage > :not([data-old])").waitFor();
}

export function press(entry, label = /^(Roll|Draw) /) {
  return after(entry, () => entry.getByRole("button", { name: label }).click());
}

/** The result on show, laid out as the command line would print it. */
export async function result(entry) {
  const lines = await entry.locator(".result .words, .result .effects li").allTextContents();
  const seed = (await entry.locator(".seed").allTextContents()).join().replace("Seed ", "");
  return { text: lines.join("\n"), seed, link: await entry.locator(".share").getAttribute("href") };
}

/** What axe finds wrong with the page for screen readers, keyboards and poor sight. */
export async function barriers(page, scope = "html") {
  await page.evaluate(readFileSync(join(project, "node_modules/axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate((scope) => window.axe.run(scope), scope);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
