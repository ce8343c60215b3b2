/** The built page on a plain static host, a browser to visit it with, and the command to compare it with. */

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const WEB = resolve(import.meta.dirname, "..");
export const DIST = join(WEB, "dist");
/** The page must work under any path. */
export const PATH = "/some/folder/";
/** The engine's type is left out, as many hosts leave it out. */
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer(({ url = "" }, response) => {
  const file = join(DIST, url.slice(PATH.length) || "index.html");
  if (!url.startsWith(PATH) || !existsSync(file)) return void response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(readFileSync(file));
});

let browser: Browser;
let home = "";

/** A browser on the PATH, unless this environment variable names another. */
export function installed(program: string, variable: string) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`put ${program} on the PATH, or name a browser in ${variable}`);
  return path;
}

export function launch(...flags: string[]) {
  const executablePath = installed("chromium", "CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

beforeAll(async () => {
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  home = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
  browser = await launch();
});

afterAll(async () => {
  await browser.close();
  server.close();
});

/** A page in a fresh profile. The test fails if it throws, opens an alert or fetches from elsewhere. */
export async function blank(options: BrowserContextOptions = {}, within = browser) {
  const context = await within.newContext({
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const [page, faults] = [await context.newPage(), [] as string[]];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "request",
    (request) =>
      /^(blob|data):/.test(request.url()) || request.url().startsWith(home) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export function address(link: string) {
  return new URL(link, home).href;
}

export async function go(page: Page, link = "") {
  await page.goto(address(link));
}

export async function open(link = "", options: BrowserContextOptions = {}) {
  const page = await blank(options);
  await go(page, link);
  return page;
}

/** The leading sentences, once they answer the question as it now stands. */
export function lead(page: Page) {
  return page.locator(".lead[data-freshness=fresh] .answer").innerText({ timeout: 100_000 });
}

/** The control of a parameter or a key, or the editor of a file. */
export function field(page: Page, name: string) {
  return page.locator(`[data-name="${name}"], .editor [aria-label="${name}"]`);
}

/** One of the buttons beside a field's label. */
export function action(page: Page, name: string, button: string) {
  return page.locator(".field", { has: field(page, name) }).getByRole("button", { name: button });
}

export function openTab(page: Page, name: string) {
  return page.getByRole("tab", { name, exact: true }).click();
}

/** Drops files on the page, each by its name. */
export async function drop(page: Page, files: Record<string, string | Uint8Array>) {
  await page.locator(".offers, .workbench").first().waitFor();
  const dataTransfer = await page.evaluateHandle(
    (all) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, contents]) => ({ name, bytes: [...Buffer.from(contents)] })),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export async function copied(page: Page, button: string) {
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("button", { name: "Copied" }).first().waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function downloaded(page: Page, name: string) {
  const download = page.waitForEvent("download", { timeout: 100_000 });
  await page.getByRole("dialog").getByRole("button", { name }).click({ timeout: 100_000 });
  return readFileSync(await (await download).path());
}

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "luckstone-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs the binary that `cargo test` builds, or the one in LUCKSTONE. */
export function command(args: string[], cwd?: string) {
  const built = resolve(WEB, "..", process.env.CARGO_TARGET_DIR ?? "target", "debug/luckstone");
  return execFileSync(process.env.LUCKSTONE ?? built, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 1e9,
    stdio: "pipe",
  });
}
