import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { blank, command, field, go, launch, lead, open } from "./site";

async function expectItStillWorks(page: Page) {
  await go(page, "#expr=1d4%3D%3D1");
  expect(await lead(page)).toContain("25%");
}

function describedBy(page: Page, name: string) {
  return page
    .locator(".field", { has: field(page, name) })
    .locator(".mistake")
    .innerText();
}

test("a wrong value is marked at its field, with the command's message", async () => {
  const page = await open("#event=death_drop&monster=gold%20golem&luck=99");
  const [message = ""] = (await describedBy(page, "luck")).split("\n");
  expect(message).toContain("99");
  expect(() => command(["ask", "death_drop", "monster=gold golem", "luck=99"])).toThrow(message);
  expect(await field(page, "luck").getAttribute("aria-invalid")).toBe("true");

  await field(page, "luck").fill("1");
  await lead(page);
  await field(page, "monster").fill("gold golum");
  expect(await describedBy(page, "monster")).toContain('did you mean "gold golem"?');
  await field(page, "monster").fill("");
  await field(page, "monster").blur();
  await expect.poll(() => describedBy(page, "monster")).toContain("needs a value");
});

test.each([
  ["a damaged part", "#event=resist&monster=%FF", "damaged"],
  ["its end cut off", "#begin&expr=1d6&observed=l.csv&file.l.csv=value%0A1%0A2", "copy it again"],
  ["no question", "#section-2", "expected NAME=VALUE"],
  ["an unknown event", "#event=nothing_like_it", "there is no event"],
  ["a missing file", "#event=mine&rules=gone.rules", "did not come with this question"],
  ["too much text", `#expr=1&title=${"x".repeat(600_000)}`, "too long"],
])("a link with %s says so, and the page works", async (_, link, message) => {
  const page = await open(link);
  expect(await page.getByRole("alert").innerText()).toContain(message);
  await expectItStillWorks(page);
});

test("text from a link or a rule stays text", async () => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  const rules = `## ${markup}\n##\n## Held fixed: ${markup}\nevent e {\n## ${markup}\nparam p: ["${markup}", "b"]\n## ${markup}\noutcome x = 1d6\n}`;
  const parts = {
    event: "e",
    title: markup,
    p: "*",
    rules: "a.rules",
    "file.a.rules": rules,
    "label.x": markup,
  };
  const page = await open(
    "#" +
      Object.entries(parts)
        .map(([name, text]) => `${name}=${encodeURIComponent(text)}`)
        .join("&"),
  );
  await lead(page);
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toBe(markup);
  expect(await page.locator(".details").innerText()).toContain(markup);
  await field(page, "p").fill(`${markup}!`);
  expect(await describedBy(page, "p")).toContain(markup);
  expect(await page.locator("main img, main script").count()).toBe(0);
});

test.each([
  ["a limit", "#expr=a%2Bb&a=1..2000&b=1..2000", /over the limit/],
  ["the limit on nesting", `#expr=${"(".repeat(5000)}1${")".repeat(5000)}`, /levels of nesting/],
])("a question past %s says so, and the page works", async (_, link, message) => {
  const page = await open(link);
  await expect.poll(() => page.locator("main").innerText()).toMatch(message);
  expect(await page.locator("main").innerText()).not.toContain("--limit");
  await expectItStillWorks(page);
});

test("a question that exhausts the worker's memory says so, and the page works", async () => {
  // 64 MB, half of which is the stack.
  const browser = await launch("--js-flags=--wasm-max-mem-pages=1000");
  onTestFinished(() => browser.close());
  const page = await blank({}, browser);
  await go(page, "#expr=rnd(3000000)");
  expect(await page.getByRole("alert").innerText()).toContain("needs more memory");
  await expectItStillWorks(page);
});

test("the deepest nesting that is allowed is answered, or is said to exhaust the stack", async () => {
  const chain = Array.from({ length: 450 }, (_, at) => `fn f${at}() { return max(0, f${at + 1}()) }`);
  const rules = `${chain.join("\n")}\nfn f450() { return 1d5 }\nevent deep { outcome one = f0() == 1 }`;
  const page = await open(`#event=deep&rules=a.rules&file.a.rules=${encodeURIComponent(rules)}`);
  await expect
    .poll(() => page.locator(".lead").innerText())
    .toMatch(/20%|too deeply for the browser's stack/);
  await expectItStillWorks(page);
});
