import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { copied, drop, field, lead, open, openTab } from "./site";

const RULES = "## Is it a one? 100% ünïcode & more\nevent rolls_needed {\n    outcome one = 1d8 == 1\n}";

test("a user's own rules travel in the link to a fresh profile", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Write your own rules" }).click();
  await field(page, "my.rules").fill(RULES);
  await expect.poll(() => lead(page)).toContain("12.5%");
  await page.getByRole("heading", { name: "Is it a one?" }).waitFor();

  const friend = await open(await copied(page, "Copy link"));
  expect(await lead(friend)).toBe(await lead(page));
  await friend.getByRole("tab", { name: "Your rules" }).click();
  expect(await field(friend, "my.rules").innerText()).toBe(RULES);
});

test("an error is marked in its place, and a reload loses no draft", async () => {
  const page = await open("#expr=1d6");
  const marked = page.locator(".cm-lintRange-error");
  await field(page, "Expression").fill("1d6 + mim(1, 2)");
  await expect.poll(() => marked.innerText()).toBe("mim");
  await field(page, "Expression").fill("1d6");

  await page.getByRole("tab", { name: "Scenario" }).click();
  const draft = '# 🎲 für später\nexpr = "1d6"\ntrails = 5';
  await field(page, "The scenario").fill(draft);
  await expect.poll(() => marked.innerText()).toBe("trails");
  await page.reload();
  await expect.poll(() => field(page, "The scenario").innerText()).toBe(draft);

  await field(page, "The scenario").fill('expr = "rnd(n) == 1"\n[params]\nn = 10');
  expect(await lead(page)).toContain("10%");
  await page.getByRole("tab", { name: "Question" }).click();
  expect(await field(page, "n").inputValue()).toBe("10");
});

test("the rule can be read", async () => {
  const page = await open("#event=resist&monster=Archon");
  await page.getByRole("tab", { name: "Question" }).press("ArrowRight");
  expect(await field(page, "The rule").innerText()).toContain("event resist {");
});

test("a log can be pasted, or dropped as a spreadsheet saved it", async () => {
  const page = await open("#expr=1d6");
  await page.getByRole("tab", { name: "Log" }).click();
  await field(page, "log.csv").fill("value\n1\n7\n");
  expect(await lead(page)).toMatch(/impossible|never gives/);

  await drop(page, {
    "rolls.csv": Buffer.from("\ufeffvalue;count\r\n1;9\r\n2;9\r\n3;9\r\n4;9\r\n5;9\r\n6;9\r\n", "utf16le"),
  });
  await expect.poll(() => lead(page)).toMatch(/\b54\b/);

  await drop(page, { "book.xlsx": Uint8Array.of(80, 75, 3, 4, 0, 0) });
  expect(await page.getByRole("alert").innerText()).toContain("book.xlsx: this is not plain text");
});

test("a log too large for a link says so, and survives a reload", async () => {
  const page = await open("#expr=1d2");
  await lead(page);
  const buffer = Buffer.from("value\n" + "1\n2\n".repeat(100_000));
  await page.getByRole("tab", { name: "Log" }).click();
  await page.locator("input[type=file]").setInputFiles({ name: "big.csv", mimeType: "text/csv", buffer });
  await page.getByText("too large for a link").waitFor();
  expect(await page.evaluate(() => JSON.stringify(history.state).length)).toBeLessThan(100);
  await page.reload();
  expect(await lead(page)).toContain("200,000");
});

test("the log's own placeholder is taken, and the verdict leads", async () => {
  const page = await open("#event=death_drop&monster=gold%20golem&trials=1000");
  await lead(page);
  await openTab(page, "Log");
  expect(await page.getByRole("tabpanel").innerText()).toContain("Head a column with gold piece");
  await field(page, "log.csv").fill((await page.locator(".cm-placeholder").textContent()) ?? "");
  await expect.poll(() => lead(page)).toMatch(/^.*\n+The log's 2 events/);
});

test("an event that replaces the sample is the one that is asked", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Write your own rules" }).click();
  await field(page, "my.rules").fill("event coin { outcome heads = 1d16 == 1 }");
  await expect.poll(() => lead(page)).toContain("6.25%");
});

test("a variant starts as a game of its own, ticked beside its base, and the manual is at hand", async () => {
  const page = await open("#event=resist&monster=Archon&trials=1000");
  await openTab(page, "Rule");
  await page.getByRole("button", { name: "Start a variant" }).click();
  await expect.poll(() => lead(page)).toContain("NetHack 5.0 and My variant");
  expect(await field(page, "my.rules").innerText()).toContain('game mine extends "5.0" {');

  const manual = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "manual" }).click();
  await (await manual).getByRole("heading", { name: "Your own game" }).waitFor();
});

test("a dropped game, whatever its file is called, offers the events to try it on", async () => {
  const page = await open();
  await drop(page, { "mine.rules.txt": 'game mine extends "5.0" { title "Homebrew" }' });
  const link = await page.locator("option", { hasText: /^rnl:/ }).getAttribute("value");
  expect(await page.getByRole("alert").count()).toBe(0);
  await page.getByLabel("Pick an event").selectOption(link);
  await expect.poll(() => lead(page)).toContain("rnl in NetHack 5.0 and Homebrew");
});

test("a dropped run.json repeats its run", async () => {
  const page = await open("#expr=1d6");
  const folder = new URL("../../tests/stored/", import.meta.url);
  await drop(page, { "run.json": readFileSync(new URL("format-3.json", folder)) });
  await expect.poll(() => lead(page)).toMatch(/My variant.*monster = Archon.*seed 7/s);
});
