import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { field, go, lead, open } from "./site";

async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'] })",
  );
  expect.soft(violations.map(({ help, nodes }) => `${help}: ${nodes[0]?.html ?? ""}`)).toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth))
    .toBeLessThanOrEqual(0);
}

test.each([
  ["light", 1280],
  ["dark", 360],
] as const)(
  "the %s page, %i pixels wide, passes axe and does not scroll sideways",
  async (colorScheme, width) => {
    const page = await open("", { colorScheme, viewport: { width, height: 800 } });
    await page.getByRole("heading", { name: "Try a question" }).waitFor();
    await expectAccessible(page);

    await page.getByRole("button", { name: "Your hero" }).click();
    await page.getByLabel("The game’s text").fill('role = monk\nxl = 9\nknown = ["wand of light"]');
    await page.getByLabel("Identified items").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Close" }).click();

    await go(page, "#event=resist&monster=Archon&damage=10&monster_level=19..22&given=mr>0&trials=1000");
    await lead(page);
    await field(page, "monster").fill("Archon");
    await lead(page);
    await expectAccessible(page);

    await page.getByRole("tab", { name: "Rule", exact: true }).dispatchEvent("click");
    await field(page, "The rule").waitFor();
    await expectAccessible(page);

    await page.getByRole("button", { name: "Take away" }).click();
    await page.getByRole("button", { name: "summary.csv" }).waitFor();
    await expectAccessible(page);
  },
);
