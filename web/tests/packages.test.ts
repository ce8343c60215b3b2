import { readFileSync } from "node:fs";
import { subset } from "semver";
import { expect, test } from "vitest";

interface Package {
  engines?: { node?: string };
}

function read(name: string): unknown {
  return JSON.parse(readFileSync(new URL(`../${name}`, import.meta.url), "utf8"));
}

test("every package runs on each Node that we name", () => {
  const ours = (read("package.json") as Package).engines?.node ?? "*";
  const { packages } = read("package-lock.json") as { packages: Record<string, Package> };
  const stricter = Object.entries(packages).filter(([, { engines }]) => !subset(ours, engines?.node ?? "*"));
  expect(stricter.map(([path]) => path)).toEqual([]);
});
