// Formatting on a page, and rolling one part of a result again.

import assert from "node:assert/strict";
import { after as atTheEnd, test } from "node:test";
import { after, barriers, entry, fixture, launch, press, result, save, tumble, visit } from "./support.mjs";

const browser = await launch();
atTheEnd(() => browser.close());

const exported = (file, format) => save(`${format}.html`, tumble("export", file, "--to", format));
const part = (entry, name) => entry.getByTitle(`Roll ${name} again`);
const parts = (entry) => entry.locator(".part").allTextContents();
const reroll = (entry, name) => after(entry, () => part(entry, name).first().click());
const drawn = (page) => entry(page, "Omen").locator(".drawn td").allTextContents();

for (const format of ["page", "snippet"]) {
  test(`formatting is real in a ${format}, and what was escaped is not`, async (t) => {
    const page = await visit(t, browser, exported(fixture("inn.tbl"), format));
    const inn = entry(page, "Inn");
    await press(inn);
    const words = inn.locator(".result .words");
    assert.match(await words.locator("h3").textContent(), /^The (Goat|Bell|Crown)$/);
    assert.match(await words.locator("p").textContent(), /^Host: \w+, who is \w+ \*today\*\.$/);
    assert.deepEqual(await words.locator("strong").allTextContents(), ["Host:"]);
    assert.match((await words.locator("em").allTextContents()).join(), /^(glum|merry)$/);
    const link = words.locator("ul > li > ul > li > a[href='https://example.com/map'][rel='noopener nofollow']");
    assert.match(await link.textContent(), /^the \w+ map$/);
    assert.equal(await words.locator(":scope > ul > li").count(), 2);
    assert.deepEqual(await barriers(page, format === "page" ? "html" : "body > div"), []);
  });
}

test("a text block is only a button, a hidden table is left out, and each result has its own values", async (t) => {
  const page = await visit(t, browser, exported(fixture("inn.tbl"), "page"));
  const [inn, hosts] = [entry(page, "Inn"), new Set()];
  assert.deepEqual(await page.locator(".name").allTextContents(), ["Inn", "Sign", "Mood", "Guest", "Omen"]);
  assert.equal(await inn.getByRole("table").count(), 0);
  assert.equal(await entry(page, "Guest").getByRole("link").count(), 0);
  for (let click = 0; click < 40 && hosts.size < 2; click++) {
    await press(entry(page, "Guest"));
    const [one, other] = await part(entry(page, "Guest"), "Host").allTextContents();
    assert.equal(one, other);
    hosts.add(one);
  }
  assert.equal(hosts.size, 2);
});

test("a click or Enter rolls one part again, and a link brings that back", async (t) => {
  const page = await visit(t, browser, exported(fixture("inn.tbl"), "page"));
  const inn = entry(page, "Inn");
  const host = () => part(inn, "Host").first().textContent();
  await press(inn);
  for (const act of [() => reroll(inn, "Host"), () => after(inn, () => page.keyboard.press("Enter"))]) {
    const [before, old] = [(await result(inn)).text, await host()];
    await act();
    assert.notEqual(await host(), old);
    assert.equal((await result(inn)).text, before.replaceAll(old, await host()));
  }
  const { text, link } = await result(inn);
  const again = entry(await visit(t, browser, link), "Inn");
  await again.locator(".result").waitFor();
  assert.equal((await result(again)).text, text);
});

test("a card that is rolled again goes back into its deck, until another roll has drawn", async (t) => {
  const page = await visit(t, browser, exported(fixture("inn.tbl"), "page"));
  const inn = entry(page, "Inn");
  await press(inn);
  await press(entry(page, "Mood"));
  for (let click = 0; click < 4; click++) {
    await reroll(inn, "Omen");
    assert.deepEqual(await drawn(page), [await part(inn, "Omen").textContent()]);
  }
  await press(entry(page, "Omen"));
  assert.equal((await drawn(page)).length, 2);
  assert.deepEqual(await parts(inn), []);
});
