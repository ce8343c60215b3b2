/** Prints the page's figures in docs/performance.md. Run it with `npm run measure`. */

import type { Page } from "playwright-core";
import { test } from "vitest";
import { command, field, go, lead, open } from "../tests/site";
import { bytesBeforeAnswer } from "../tests/weight";

const SIMPLE = "#event=resist&monster=Archon&monster_level=19";
const ROUNDS = 3;
const WORKLOADS = {
  resist: "#event=resist&monster=Archon&trials=1e9",
  rnz: "#event=rnz&x=350&trials=5e7",
  death_drop: "#event=death_drop&monster=gold%20golem&luck=13&trials=2e8",
  starting_inventory: "#event=starting_inventory&monster=Woodland-elf&depth=12&xl=10&trials=1e7",
  protection_fight: "#event=protection_fight&monster=tiger&hp=60&turns=12&xl=10&ac=3&casts=2&trials=2e6",
};

function print(line: string) {
  process.stdout.write(line + "\n");
}

/** Types in a field, and gives the milliseconds until the frame after the new answer is in place. */
function timeChange(page: Page, name: string, text: string) {
  return field(page, name).evaluate(async (box: HTMLInputElement, typed) => {
    const answered = new Promise((resolve) => {
      new MutationObserver(
        () => document.querySelector(".lead[data-freshness=fresh]") && requestAnimationFrame(resolve),
      ).observe(document.body, { subtree: true, attributeFilter: ["data-freshness"] });
    });
    const start = performance.now();
    box.value = typed;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await answered;
    return performance.now() - start;
  }, text);
}

test("weight", async () => {
  print(`Gzipped before the first answer: ${((await bytesBeforeAnswer(SIMPLE)) / 1e6).toFixed(2)} MB`);
});

test("delay", async () => {
  const page = await open(SIMPLE);
  await lead(page);
  const times = [];
  for (let level = 1; level <= 21; level++) {
    await page.waitForTimeout(200);
    times.push(Math.round(await timeChange(page, "monster_level", String(level))));
  }
  times.sort((a, b) => a - b);
  print(
    `From a change to its answer: ${times[10] ?? NaN} ms at the median of 21, and ${times[20] ?? NaN} ms at worst`,
  );
});

test("speed", { timeout: 1_200_000 }, async () => {
  print("| Event | Command, ms | Page, ms | Times as long |\n|---|--:|--:|--:|");
  const page = await open();
  for (const [event, workload] of Object.entries(WORKLOADS)) {
    const link = `${workload}&method=simulate`;
    await go(page, link);
    await page.locator(".lead[data-freshness=fresh]", { hasText: event }).waitFor({ timeout: 100_000 });
    let [native, browser] = [Infinity, Infinity];
    for (let round = 1; round <= ROUNDS; round++) {
      const start = performance.now();
      command(["ask", link, `seed=${round}`, "--threads", "1"]);
      native = Math.min(native, performance.now() - start);
      browser = Math.min(browser, await timeChange(page, "seed", String(round)));
    }
    print(`| \`${event}\` | ${native.toFixed()} | ${browser.toFixed()} | ${(browser / native).toFixed(1)} |`);
  }
});
