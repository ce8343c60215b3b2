/** The questions that are asked in mid-game, with one thumb. */

import { expect, test } from "vitest";
import { drop, field, lead, open } from "./site";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

test("an item is identified by its kind, its price and what is known", async () => {
  const page = await open("", PHONE);
  const pick = async (kind: string) => {
    await field(page, "kind").tap();
    await page.getByRole("option", { name: kind, exact: true }).tap();
  };
  const tick = (name: string) => field(page, "known").getByRole("checkbox", { name, exact: true });
  await page.getByRole("link", { name: /^identify/ }).tap();

  await pick("wand");
  await field(page, "price").fill("150");
  await field(page, "engraved").fill("bugs slow");
  await field(page, "engraved").blur();
  await expect.poll(() => lead(page)).toContain("slow monster");
  await tick("light").tap();

  await pick("scroll");
  await field(page, "engraved").waitFor({ state: "detached" });
  expect(await field(page, "price").getAttribute("inputmode")).toBe("numeric");
  await field(page, "price").fill("80");
  expect(await tick("light").isChecked()).toBe(false);
  await tick("teleportation").tap();
  const pinned = page.locator(".headline[data-freshness=fresh]");
  await expect.poll(() => pinned.innerText()).toContain("enchant armor");
  await tick("enchant armor").tap();
  await expect.poll(() => pinned.innerText()).toMatch(/remove curse 70\.91%/);
  expect(await pinned.innerText()).not.toContain("enchant armor");
  await expect.poll(() => decodeURIComponent(page.url())).toContain("wand of light|");
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
});

test("the hero's discoveries are ticked, and short names outlast a change of kind", async () => {
  const page = await open("#event=identify&kind=scroll&among=light|identify", PHONE);
  await drop(page, { "hero.toml": 'known = ["scroll of light", "wand of digging"]' });
  await page.getByRole("button", { name: "Close" }).tap();
  await expect.poll(() => lead(page)).toMatch(/only item that fits:\s+(scroll of )?identify/);
  await field(page, "kind").fill("wand");
  await field(page, "kind").blur();
  await expect.poll(() => field(page, "known").getByLabel("digging").isChecked()).toBe(true);
  expect(await lead(page)).toContain("likeliest");
});

test("a slow duel has a first figure, and then keeps winning and dying in view", async () => {
  const page = await open(
    "#event=duel&monster=soldier%20ant&xl=5&hp=45&ac=3&str=18&potions=2&trials=5e6",
    PHONE,
  );
  // The bar that holds it is hidden for its first moment.
  await expect.poll(() => page.locator(".preview").innerText()).toMatch(/short simulation.*wins.*dies/s);
  await lead(page);
  expect(await page.locator(".preview").count()).toBe(0);
  await field(page, "potions").scrollIntoViewIfNeeded();
  expect(await page.locator(".headline").innerText()).toMatch(/wins.*dies/s);
});
