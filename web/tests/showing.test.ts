/** What is shown is what is used, and all of it can be seen. */

import { expect, test } from "vitest";
import { blank, copied, drop, field, go, lead, open, openTab } from "./site";

test("the last log dropped is the one tested, and two at once are refused", async () => {
  const page = await open("#expr=1d6");
  await drop(page, { "mylog.csv": "value\n1\n2\n3" });
  await expect.poll(() => lead(page)).toContain("3 events");
  await drop(page, { "log.csv": "value\n1\n2" });
  await expect.poll(() => lead(page)).toContain("2 events");
  expect(await page.getByRole("tab").count()).toBe(5);
  await drop(page, { "a.csv": "value\n1", "b.csv": "value\n2" });
  expect(await page.getByRole("alert").innerText()).toContain("a.csv and b.csv");
});

test("rules that nothing names say so", async () => {
  const page = await open("#expr=1d6&file.my.rules=fn%20two()%20%7B%20return%202%20%7D");
  await openTab(page, "Your rules");
  await page.getByRole("button", { name: "Use it" }).click();
  await expect.poll(() => page.url()).toContain("&rules=my.rules&");
});

test("Back closes what was being taken away", async () => {
  const page = await open("#event=rnl&x=4&trials=1000");
  await field(page, "x").fill("5");
  await page.getByRole("button", { name: "Take away" }).click();
  await page.getByRole("button", { name: "summary.csv" }).waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("a chart's tooltip names each game beside its figure", async () => {
  const page = await open("#event=conflict&game=3.6,5.0&monster=master%20mind%20flayer&xl=14..16&cha=16");
  await lead(page);
  const tip = await page.locator(".plot .band title").nth(1).textContent();
  // In 3.6 it resists 45 times in 46, and in 5.0 once in 10.
  expect(tip).toMatch(/= 15\nNetHack 3\.6: (97\.8|2\.17).*\nNetHack 5\.0: (10|90)%/);
});

test("on a phone, a long table is whole, and row labels are neither cut nor scrolled away", async () => {
  const outcomes = "abcdefghijklmn".split("").map((name, at) => `&outcome.${name}=value>${at}`);
  const link = `#expr=rnd(n)&game=3.4.3,3.6,5.0&n=15..140${outcomes.join("")}&method=exact`;
  const page = await open(link, { viewport: { width: 360, height: 700 } });
  await lead(page);
  const table = page.locator(".scroll", { has: page.locator(".figures") }).last();
  await page
    .getByText(/A table of \d+ rows/)
    .last()
    .click();
  expect(await table.locator("tr").last().innerText()).toMatch(/5\.0\s+140/);
  const left = await table.evaluate((box) => {
    box.scrollLeft = 300;
    return [box.scrollLeft, box.querySelector("tbody th")?.getBoundingClientRect().left];
  });
  expect(left).toEqual([300, (await table.boundingBox())?.x]);
  const label = page.locator(".dense th", { hasText: "3.4.3" }).first();
  expect(await label.evaluate((cell) => cell.scrollWidth - cell.clientWidth)).toBe(0);
});

test("a ranking of nothing but zeros is not drawn", async () => {
  const rules =
    'event e { param n: 0..1; if n == 1 { give "a"; give "b"; give "c"; give "d"; give "e"; give "f" } }';
  const page = await open(`#event=e&n=0,1&rules=e.rules&file.e.rules=${encodeURIComponent(rules)}`);
  await lead(page);
  const captions = await page.locator("figcaption", { hasText: "The chance of each" }).allInnerTexts();
  expect(captions).toEqual([expect.stringMatching(/1$/)]);
});

test("a copied link has no two dots before a minus, at which link detectors would end it", async () => {
  const page = await open("#expr=1d6%2Bn&n=-3..-1");
  expect(await copied(page, "Copy link")).toContain("&n=-3..%2D1&");
});

test("with no clipboard, a table is shown whole for copying", async () => {
  const page = await blank();
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await go(page, "#expr=rnd(n)&n=1..9&method=exact");
  await page.getByRole("button", { name: "Take away" }).click();
  await page.getByRole("button", { name: "Copy as a wiki table" }).click();
  expect(await page.getByLabel("The text to copy").inputValue()).toMatch(/^\{\|.*\n\|\}$/ms);
});
