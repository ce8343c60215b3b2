import { expect, test } from "vitest";
import { copied, field, go, lead, open } from "./site";
import { bytesBeforeAnswer } from "./weight";

test("a search leads to an answer, by keyboard alone", async () => {
  const page = await open();
  await page.getByRole("heading", { name: "Try a question" }).waitFor();
  await page.keyboard.type("gold golem drop");
  await page.keyboard.press("Enter");
  expect(await lead(page)).toContain("gold golem");

  const monster = field(page, "monster");
  while (!(await monster.evaluate((box) => box === document.activeElement))) await page.keyboard.press("Tab");
  await page.keyboard.type("paper g");
  await page.keyboard.press("Enter");
  await expect.poll(() => monster.inputValue()).toBe("paper golem");
  expect(await lead(page)).toContain("paper golem");

  await page.goBack();
  await page.goBack();
  await expect.poll(() => page.getByRole("searchbox").inputValue()).toBe("gold golem drop");
});

test("a number that the search could not use is told on its offer, and beside the answer", async () => {
  const page = await open();
  await page.getByRole("searchbox").fill("gold golem drop 98765");
  await page.locator(".offers .hint", { hasText: "98765" }).first().waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".lead .notice", { hasText: "98765" }).waitFor();
});

test("each good question on the first page has an answer", async () => {
  const page = await open();
  const starters = page.locator(".offers a");
  await starters.first().waitFor();
  for (let at = 0; at < (await starters.count()); at++) {
    await starters.nth(at).click();
    expect(await lead(page)).toContain("seed");
    await page.goBack();
    await starters.first().waitFor();
  }
});

test("the answer follows each change, and back and forward retrace them", async () => {
  const page = await open("#expr=rnd(sides)%3D%3D1&sides=4");
  expect(await lead(page)).toContain("25%");
  await field(page, "sides").fill("5");
  expect(await lead(page)).toContain("20%");
  await expect.poll(() => page.url()).toMatch(/&sides=5&seed=\d+&end$/);

  await page.goBack();
  await expect.poll(() => lead(page)).toContain("25%");
  await expect.poll(() => field(page, "sides").inputValue()).toBe("4");
  await page.goForward();
  await expect.poll(() => lead(page)).toContain("20%");
});

test("a friend who follows a copied link sees the same simulated figures", async () => {
  const page = await open("#expr=3d6&method=simulate&trials=500");
  const figures = await lead(page);
  expect(await lead(await open(await copied(page, "Copy link")))).toBe(figures);
});

test("several values give lines, and two ranges a heat map", async () => {
  const page = await open("#event=resist&mr=50&monster_level=10&source=spell&trials=1000");
  await field(page, "monster_level").fill("1..20");
  await page.locator(".details .plot path").first().waitFor({ state: "attached" });
  await field(page, "mr").fill("0..100 step 5");
  await page.locator(".details .heat").first().waitFor();
});

test("ticking a game compares it", async () => {
  const page = await open("#event=conflict&monster=master%20mind%20flayer&xl=15&cha=16");
  await page.getByRole("checkbox", { name: "NetHack 3.6" }).check();
  await expect.poll(() => page.url()).toContain("game=3.6,5.0");
  await lead(page);
  // In 3.6 it resists 45 times in 46, and in 5.0 once in 10.
  expect(await page.locator("main").textContent()).toMatch(/(97\.8|2\.17)\d*%.*(10|90)%/s);
});

test("conditions, repeats and added outcomes are at hand", async () => {
  const page = await open("#expr=1d6");
  await page.getByText("Conditions and repeats").click();
  await field(page, "outcomes").fill("six=value == 6");
  await field(page, "given").fill("value > 2");
  expect(await lead(page)).toContain("25%");
  await field(page, "outcomes").fill("");
  await field(page, "repeat").fill("10");
  expect(await lead(page)).toMatch(/\b45\b/);
});

test("a long run shows progress, can be stopped, and gives way to a new question", async () => {
  const page = await open("#expr=rnd(sides)%3D%3D1&sides=4&trials=1e14");
  await page.locator("progress[value]").waitFor();
  await page.locator(".preview").waitFor();
  const workers = page.workers().length;
  await page.getByRole("button", { name: "Stop" }).click();
  await expect.poll(() => page.workers().length).toBe(workers - 1);

  await page.getByRole("button", { name: "Run again" }).click();
  await page.locator("progress[value]").waitFor();
  await go(page, "#expr=1d8%3D%3D1");
  expect(await lead(page)).toContain("12.5%");
});

test("under 2 MB is fetched before the first answer", async () => {
  expect(await bytesBeforeAnswer("#event=resist&monster=Archon")).toBeLessThan(2e6);
});
