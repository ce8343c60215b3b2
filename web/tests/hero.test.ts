/** A hero is pasted once, and every answer is about that hero. */

import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { action, blank, copied, downloaded, drop, field, go, lead, open } from "./site";

const PASTE = `Ingrid the Skirmisher   St:18/04 Dx:13 Co:17 In:8 Wi:10 Ch:7 Lawful
Dlvl:5 $:212 HP:38(52) Pw:9(9) AC:3 Xp:4 T:3410`;
const KEY = "luckstone.hero";
/** Charisma 7 adds a half to a price, 18 takes off a third, and 10 adds a third. */
const SHOP = "#event=shop_price&base_price=300";

async function paste(page: Page, text = PASTE) {
  await page.getByRole("button", { name: "Your hero" }).click();
  await page.getByLabel("The game’s text").fill(text);
  await page.getByRole("dialog").getByLabel("Charisma").waitFor();
}

function close(page: Page) {
  return page.getByRole("button", { name: "Close" }).click();
}

function stored(page: Page) {
  return page.evaluate((key) => localStorage.getItem(key), KEY);
}

/** A page in a browser that holds a hero, as version 1 stored it. */
async function withHero(fields: Record<string, string>, link: string) {
  const [page, text] = [await blank(), JSON.stringify({ version: 1, value: fields })];
  await page.addInitScript(`localStorage.setItem("${KEY}", ${JSON.stringify(text)})`);
  await go(page, link);
  return page;
}

test("a hero outlasts a reload, fills two questions, and its link gives a stranger the same figures", async () => {
  const page = await open();
  await paste(page);
  expect(await stored(page)).toMatch(/^\{"version":1,.*"xl":"4"/);
  expect(await stored(page)).not.toMatch(/Ingrid|Dlvl/);
  await page.reload();

  await page.getByRole("link", { name: /^shop price/ }).click();
  expect(await lead(page)).toContain("From your hero: cha = 7");
  await page.getByRole("link", { name: "All questions" }).click();
  await page.getByRole("link", { name: /^melee kill/ }).click();
  const figures = await lead(page);
  expect(figures).toMatch(/From your hero:.*xl = 4/);
  expect(await field(page, "xl").getAttribute("placeholder")).toBe("4");
  await page.locator(".field", { has: field(page, "xl"), hasText: "your hero" }).waitFor();
  expect(await field(page, "hero").count()).toBe(0);

  const link = await copied(page, "Copy link");
  expect(link).toContain("hero.xl=4");
  expect(link).not.toMatch(/Ingrid|gold|hero\.cha/);
  expect(await lead(await open(link))).toBe(figures);
  await page.getByRole("button", { name: "Take away" }).click();
  expect(String(await downloaded(page, "run.json"))).not.toMatch(/Ingrid|gold = |"gold"/);
});

test("a paste updates the answer: the example gives way, and what was typed does not", async () => {
  const page = await open();
  await page.getByRole("link", { name: /^melee kill/ }).click();
  await field(page, "str").fill("12");
  await expect.poll(() => lead(page)).toMatch(/str = 12.*xl = 14|xl = 14.*str = 12/);
  await paste(page);
  await close(page);
  await expect.poll(() => lead(page)).toMatch(/str = 12.*From your hero:.*xl = 4/s);
  await action(page, "str", "Reset").click();
  await expect.poll(() => lead(page)).toMatch(/From your hero:.*18\/04/);

  await page.getByRole("button", { name: "Your hero" }).click();
  await page.getByRole("button", { name: "Clear my hero" }).click();
  await close(page);
  await expect.poll(() => lead(page)).toContain("xl = 14");
  expect(await stored(page)).toBe('{"version":1,"value":{}}');
});

test("a price that the example's hero saw goes with that hero", async () => {
  const page = await withHero({ cha: "7" }, "");
  await page.getByRole("link", { name: /^identify/ }).click();
  expect(await lead(page)).toContain("likeliest");
  expect(await field(page, "price").inputValue()).toBe("");
});

test("what was searched for wins, even where it is the example's value", async () => {
  const page = await withHero({ xl: "4", cha: "18" }, "");
  await page.getByRole("searchbox").fill("shop price base price 300 charisma 7");
  await page.keyboard.press("Enter");
  expect(await lead(page)).toMatch(/cha = 7.*450/s);
});

test("the card is corrected and added to, and a later paste offers to keep what it lacks", async () => {
  const page = await open(SHOP);
  const card = page.getByRole("dialog");
  await paste(page);
  await expect.poll(() => lead(page)).toContain("450");
  await card.getByLabel("Charisma").fill("99");
  await card.getByText("from 3 to 25").waitFor();
  await card.getByLabel("Charisma").fill("18");
  await expect.poll(() => lead(page)).toContain("200");
  await card.getByLabel("Add a field").selectOption("polymorphed");
  await card.getByLabel("Polymorphed").selectOption("yes");
  await card.locator(".notice", { hasText: /polymorphed/ }).waitFor();

  await card.getByLabel("The game’s text").fill(PASTE.replace("Ch:7", "Ch:10"));
  await expect.poll(() => lead(page)).toContain("400");
  expect(await stored(page)).not.toContain("polymorphed");
  await card.getByRole("button", { name: "keep those" }).click();
  expect(await stored(page)).toContain('"polymorphed":"true"');
});

test.each(["hero.cha=7", "cha=7"])(
  "a link with %s shows its own figures, and offers mine",
  async (theirs) => {
    const page = await withHero({ cha: "18" }, `${SHOP}&${theirs}&seed=1`);
    expect(await lead(page)).toContain("450");
    await page.getByRole("button", { name: "With my hero" }).click();
    await expect.poll(() => lead(page)).toContain("200");
  },
);

test("a value that the question refuses is marked at its field, and can be typed over", async () => {
  const page = await withHero({ luck: "-3" }, "#event=prayer");
  const mistake = page.locator(".field", { has: field(page, "luck") }).locator(".mistake");
  expect(await mistake.innerText()).toContain("does not suit this question");
  await field(page, "luck").fill("0");
  await lead(page);
});

test.each([
  ["paste.txt", PASTE],
  ["hero.toml", "cha = 7"],
])("a dropped %s is the hero, and no file of the question", async (name, text) => {
  const page = await open(SHOP);
  await drop(page, { [name]: text });
  await close(page);
  await expect.poll(() => lead(page)).toContain("450");
  expect(await copied(page, "Copy link")).not.toContain("file.");
});

test("a dropped scenario uses the paste that it names, and leaves the stored hero be", async () => {
  const page = await withHero({ cha: "18" }, "");
  const scenario = 'event = "shop_price"\nhero = "me.txt"\n[params]\nbase_price = 300';
  await drop(page, { "s.toml": scenario, "me.txt": PASTE });
  await expect.poll(() => lead(page)).toContain("450");
  expect(await stored(page)).toContain('"cha":"18"');
});

test("the hero works when storage is forbidden, and markup in a paste stays text", async () => {
  const [page, markup] = [await blank(), "<img src=x onerror=alert(1)>"];
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("no", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get: refuse });
  });
  await go(page);
  await paste(page, PASTE.replace("Ingrid", markup));
  await page.getByText("will not store your hero").waitFor();
  await page.getByLabel("The game’s text").fill(`role = "${markup}"`);
  expect(await page.getByRole("alert").innerText()).toContain(markup);
  expect(await page.locator("dialog img").count()).toBe(0);
  await close(page);
  await page.getByRole("link", { name: /^shop price/ }).click();
  expect(await lead(page)).toContain("From your hero: cha = 7");
});
