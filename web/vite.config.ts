import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative addresses let the page be served under any path.
  base: "./",
  test: {
    testTimeout: 120_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 30_000 } },
  },
});
