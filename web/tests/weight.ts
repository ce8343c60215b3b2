import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { blank, DIST, go, lead, PATH } from "./site";

/** The gzipped bytes of all that a fresh profile fetches before it shows this link's answer. */
export async function bytesBeforeAnswer(link: string) {
  const [page, fetched] = [await blank(), new Set<string>()];
  page.on(
    "request",
    (request) => request.url().startsWith("http") && fetched.add(new URL(request.url()).pathname),
  );
  await go(page, link);
  await lead(page);
  const files = [...fetched].map((path) => readFileSync(join(DIST, path.slice(PATH.length) || "index.html")));
  return files.reduce((sum, file) => sum + gzipSync(file).length, 0);
}
