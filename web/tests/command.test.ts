/** The page and the command are one engine, so they must give the same bytes. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { command, copied, downloaded, go, lead, open, scratch } from "./site";

test("every event's example has an answer, and the command's CSVs", { timeout: 1_200_000 }, async () => {
  const page = await open();
  const anchors = page.locator(".topics a");
  await anchors.first().waitFor();
  const links = await anchors.evaluateAll((all) => all.map((anchor) => anchor.getAttribute("href") ?? ""));
  const listed = [...command(["list"]).matchAll(/^ {2}(\w+)/gm)].map(([, event]) => event);
  expect(links.map((link) => /event=(\w+)/.exec(link)?.[1])).toEqual(listed);

  const folder = scratch();
  for (const example of links) {
    // Enough trials for a second block of lanes.
    const link = `${example.replace(/&(trials|seed)=[^&]*/g, "")}&trials=9000&seed=7`;
    await go(page, link);
    await expect.poll(() => lead(page), { message: link }).toContain(/event=(\w+)/.exec(link)?.[1]);
    await page.getByRole("button", { name: "Take away" }).click();
    writeFileSync(join(folder, "ask.toml"), await downloaded(page, "ask.toml"));
    command(["run", "ask.toml", "--quiet"], folder);
    // The record holds the length and the checksum of each CSV.
    const record = String(await downloaded(page, "run.json"));
    expect.soft(record, link).toBe(readFileSync(join(folder, "out/ask/run.json"), "utf8"));
    await page.keyboard.press("Escape");
  }
});

test("all that is taken away is what the command gives for the link", async () => {
  const link =
    "#event=death_drop&game=3.6,5.0&monster=gold%20golem&luck=-3,13&trials=50000&seed=18446744073709551615";
  const page = await open(link);
  await page.getByRole("button", { name: "Take away" }).click();
  const ask = (...flags: string[]) => command(["ask", link, ...flags]);
  expect(String(await downloaded(page, "summary.csv"))).toBe(ask("--format", "csv"));
  expect(String(await downloaded(page, "distribution.csv"))).toBe(ask("--distribution"));
  expect(await copied(page, "Copy as a wiki table")).toBe(ask("--format", "wiki"));
  await page.getByRole("button", { name: "Copied" }).waitFor({ state: "detached" });
  expect(await copied(page, "Copy as Markdown")).toBe(ask("--format", "markdown"));
  expect(await page.locator("dialog pre").innerText()).toBe(
    'luckstone ask death_drop game=3.6,5.0 monster="gold golem" luck=-3,13 trials=50000 seed=18446744073709551615',
  );
});

test("a link that the command makes takes its rules to the page", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "coin.rules"), "event coins { outcome both = one_in(2) && one_in(2) }\n");
  const link = command(["ask", "coins", "--rules", "coin.rules", "--link"], folder).trim();
  expect(await lead(await open(link))).toContain("25%");
  expect(command(["ask", link], scratch())).toContain("25%");
});
