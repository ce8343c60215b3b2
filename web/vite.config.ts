import { defineConfig } from "vitest/config";
import { manual } from "./manual.ts";

export default defineConfig({
  // Relative addresses let the page be served under any path.
  base: "./",
  plugins: [manual],
  test: {
    testTimeout: 120_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 30_000 } },
  },
});
