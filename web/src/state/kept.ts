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

/** The fields that are known, each as a person would type it. */
export type Hero = Record<string, string>;

function readHero(value: unknown): Hero {
  const entries = Object.entries(value instanceof Object ? value : {});
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}

export const keptHero = stored("hero", 1, readHero);

/** A link as this visitor opens it. The engine adds what is theirs unless the link has a seed. */
export function opened(link: string, rules = keptRules.now.value): Asked {
  return { link, rules, hero: keptHero.now.value };
}
