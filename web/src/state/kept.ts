/** What is the visitor's own, and goes with them from one question to the next. */

import type { Asked, Rules } from "../engine/protocol";
import { stored } from "./storage";

function readRules(value: unknown): Rules {
  const { paths, files } = Object(value) as Partial<Rules>;
  const isSound =
    Array.isArray(paths) &&
    files instanceof Object &&
    [...paths, ...Object.values(files)].every((text) => typeof text === "string");
  return isSound ? { paths, files } : { paths: [], files: {} };
}

export const keptRules = stored("rules", 1, readRules);

/** A link as this visitor opens it. The engine adds what is theirs unless the link has a seed. */
export function opened(link: string, rules = keptRules.now.value): Asked {
  return { link, rules };
}
