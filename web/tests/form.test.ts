import { expect, test } from "vitest";
import { action, field, go, lead, open } from "./site";

test("picking replaces, adding is another act, and the focus outlives its button", async () => {
  const page = await open("#event=resist&mr=50&monster_level=10&source=wand,ring&trials=1000");
  const source = field(page, "source");
  const pick = (name: string) => page.getByRole("option", { name, exact: true }).click();
  await source.click();
  await pick("wand");
  expect(await source.inputValue()).toBe("wand");
  await action(page, "source", "Add another").click();
  await pick("spell");
  expect(await source.inputValue()).toBe("wand,spell");

  await action(page, "source", "Compare all").press("Enter");
  await expect.poll(() => source.inputValue()).toBe("*");
  expect(await page.locator(".field:focus-within", { has: source }).count()).toBe(1);
});

test("Enter and Tab keep a value that is valid, and complete one that is not", async () => {
  const page = await open("#event=melee&monster=minotaur&str=18&trials=1000");
  await field(page, "str").fill("25");
  await page.keyboard.press("Enter");
  expect(await lead(page)).toContain("str = 25");
  await field(page, "monster").fill("medu");
  await page.keyboard.press("Tab");
  await expect.poll(() => field(page, "monster").inputValue()).toBe("Medusa");

  await go(page, "#event=use_on&monster=newt&effect=wand%20of%20striking&trials=1000");
  await field(page, "effect").fill("sleep");
  const meant = await lead(page);
  await page.keyboard.press("Enter");
  await field(page, "monster").click();
  const names = await page.getByRole("option").allInnerTexts();
  expect(names.slice(0, 2)).toEqual(["abbot", "acid blob"]);
  expect([await field(page, "effect").inputValue(), await lead(page)]).toEqual(["sleep", meant]);
});

test("a yes or a no can go back to having no value", async () => {
  const page = await open("#event=melee&weapon=dagger&ac=5&large=true&trials=1000");
  expect(await lead(page)).toContain("large = ");
  await action(page, "large", "Reset").click();
  await expect.poll(() => page.url()).toMatch(/^(?!.*large).*&end$/);
});

test("the defaults that decide the answer come out of the fold, under their labels", async () => {
  const rules = `event e {
    param a: 1..9 = 1; param b: 1..9 = 1; param c: 1..9 = 1; param idle: 1..9 = 1
    param n "number of sides": 1..9 = 2
    outcome one = rnd(n) == 1
  }`;
  const page = await open(`#event=e&rules=e.rules&file.e.rules=${encodeURIComponent(rules)}`);
  await lead(page);
  expect(await page.getByLabel("Number of sides", { exact: true }).isVisible()).toBe(true);
  expect(await field(page, "idle").isVisible()).toBe(false);
});

test("comparing all games leaves out those that cannot take the question, and says so", async () => {
  const page = await open();
  for (const link of ["#event=attribute_max&race=elf", "#event=resist&monster=Archon&trials=1000"]) {
    await go(page, link);
    await expect.poll(() => lead(page)).toContain(link.slice(7, 13));
    await page.getByRole("button", { name: "Compare all games" }).click();
    await page.getByText("left out: there,").waitFor();
    expect(await lead(page)).toMatch(/NetHack 3\.4\.3, NetHack 3\.6 and NetHack 5\.0|\d+ games/);
  }
});

test("what names a command or another event leads there on the page", async () => {
  const page = await open("#event=melee_kill&monster=newt&weapon=dagger&trials=1000");
  await lead(page);
  expect(await page.locator("main").textContent()).not.toContain("luckstone list");
  await page.getByRole("button", { name: "the list of weapons" }).click();
  await expect.poll(() => page.getByRole("dialog").innerText()).toContain("long sword");
  await page.keyboard.press("Escape");
  await page.locator(".details").getByRole("link", { name: "melee", exact: true }).click();
  await expect.poll(() => page.url()).toContain("event=melee&");
});

test("on a phone, the headline and Stop stay in view while a field far down is changed", async () => {
  const page = await open("#expr=rnd(sides)%3D%3D1&sides=4", { viewport: { width: 360, height: 480 } });
  const isInView = async (selector: string) => {
    const box = await page.locator(selector).boundingBox();
    return box !== null && box.y >= 0 && box.y + box.height <= 480;
  };
  await page.getByText("Checks, tables and trials").click();
  await field(page, "trials").fill("1000");
  await expect.poll(() => page.locator(".headline").innerText()).toContain("25%");
  await field(page, "trials").fill("1e14");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  expect([await isInView(".headline"), await isInView(".progress")]).toEqual([true, true]);
});
