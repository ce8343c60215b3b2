/** Nothing that a visitor wrote is lost. */

import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { blank, drop, field, go, lead, open, openTab } from "./site";

const RULES = `## Does the gizmo explode?
event gizmo { outcome boom = 1d8 == 1 }
game mine extends "5.0" { title "Homebrew" }`;
const KEY = "luckstone.rules";

async function write(page: Page) {
  await page.getByRole("button", { name: "Write your own rules" }).click();
  await field(page, "my.rules").fill(RULES);
  await expect.poll(() => lead(page)).toContain("12.5%");
}

/** A page in a browser whose storage holds this text already. */
async function withStored(text: string) {
  const page = await blank();
  await page.addInitScript(`localStorage.setItem("${KEY}", ${JSON.stringify(text)})`);
  return page;
}

test("rules are kept for the first page, the search and every question", async () => {
  const page = await open();
  await write(page);
  await page.getByRole("link", { name: "All questions" }).click();
  await page.reload();
  await page.getByRole("link", { name: "Does the gizmo explode?" }).waitFor();
  await page.getByRole("searchbox").fill("gizmo");
  await page.keyboard.press("Enter");
  expect(await lead(page)).toContain("12.5%");

  await go(page, "#event=rnl&x=5");
  await page.getByRole("checkbox", { name: "Homebrew" }).waitFor();
  await openTab(page, "Your rules");
  expect(await field(page, "my.rules").innerText()).toBe(RULES);
});

test("rules as version 1 stored them open, and someone else's link leaves them be", async () => {
  const stored = `{"version":1,"value":{"paths":["my.rules"],"files":{"my.rules":${JSON.stringify(RULES)}}}}`;
  const page = await withStored(stored);
  const theirs = "event gizmo { outcome boom = 1d4 == 1 }";
  await go(page, `#event=gizmo&seed=1&rules=my.rules&file.my.rules=${encodeURIComponent(theirs)}`);
  expect(await lead(page)).toContain("25%");
  await openTab(page, "Your rules");
  await field(page, "my.rules").fill(theirs.replace("4", "5"));
  await expect.poll(() => lead(page)).toContain("20%");
  expect(await page.evaluate((key) => localStorage.getItem(key), KEY)).toBe(stored);
  await page.getByRole("button", { name: "Use mine" }).click();
  await expect.poll(() => lead(page)).toContain("12.5%");
});

test("what a later release stored is not overwritten", async () => {
  const page = await withStored('{"version":99,"value":"?"}');
  await go(page);
  await write(page);
  expect(await page.evaluate((key) => localStorage.getItem(key), KEY)).toContain('"version":99');
});

test("the page works when storage is forbidden and the history refuses", async () => {
  const page = await blank();
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("no", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get: refuse });
    history.replaceState = refuse;
  });
  await go(page);
  await write(page);
  await page.getByText("will not store your rules").waitFor();
  await page.getByRole("link", { name: "All questions" }).click();
  await page.getByRole("link", { name: "Does the gizmo explode?" }).waitFor();
});

test("a scenario keeps its mistakes, its comments and its undo while other tabs are used", async () => {
  const page = await open("#expr=1d6");
  const [scenario, text] = [
    field(page, "The scenario"),
    '# Mine\nexpr = "rnd(n) == 1" # why\n\n[params]\nn = 10',
  ];
  await openTab(page, "Scenario");
  await scenario.fill(`${text}\n[[`);
  await openTab(page, "Question");
  await page.getByRole("button", { name: "Mend it first" }).waitFor();
  await openTab(page, "Log");
  await field(page, "log.csv").fill("v");
  await field(page, "log.csv").fill("");
  await openTab(page, "Scenario");
  expect(await scenario.textContent()).toBe(`${text}[[`.replaceAll("\n", ""));
  await scenario.press("Control+z");
  await expect.poll(() => scenario.textContent()).toContain('expr = "1d6"');

  await scenario.fill(text);
  await expect.poll(() => lead(page)).toContain("10%");
  await openTab(page, "Question");
  await field(page, "n").fill("5");
  await openTab(page, "Scenario");
  await expect.poll(() => scenario.textContent()).toMatch(/^# Mine.*# why.*n = 5$/);
});

test("a dropped scenario finds the files that it names, dropped with it or before", async () => {
  const page = await open();
  await drop(page, { "gizmo.rules": RULES });
  expect(await lead(page)).toContain("12.5%");
  const scenario = 'event = "gizmo"\nrules = "gizmo.rules"\nobserved = "logs/a.csv"';
  await drop(page, { "s.toml": scenario, "a.csv": "boom,count\n1,3\n0,20" });
  await expect.poll(() => lead(page)).toMatch(/23 events.*12\.5%/s);
});

test("a reload keeps the seed", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Write a dice expression" }).click();
  const figures = await lead(page);
  await expect.poll(() => page.url()).toContain("seed=");
  const link = page.url();
  await page.reload();
  expect([await lead(page), page.url()]).toEqual([figures, link]);
});
