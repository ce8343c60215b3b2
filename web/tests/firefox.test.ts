/** Playwright drives only its own build of Firefox, so the one that people have is driven by Puppeteer. */

import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { address, installed } from "./site";

test("in Firefox, a link loads, a field changes the answer, and Back undoes it", async () => {
  const browser = await launch({ browser: "firefox", executablePath: installed("firefox-esr", "FIREFOX") });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const lead = () => page.$eval(".lead[data-freshness=fresh] .answer", (answer) => answer.textContent);

  await page.goto(address("#expr=rnd(sides)%3D%3D1&sides=4"));
  await expect.poll(lead).toContain("25%");
  await page.type("[data-name=sides]", "0");
  await expect.poll(lead).toContain("2.5%");
  await page.evaluate(() => history.back());
  await expect.poll(lead).toContain("25%");
  expect(await page.$eval("input[data-name=sides]", (box) => box.value)).toBe("4");
});
