/** Reading and changing the fields and files of the question at hand. */

import { signal } from "@preact/signals";
import { reader } from "../engine/engine";
import { failure, type Files } from "../engine/messages";
import type { Field, Problem } from "../engine/protocol";
import { asked, change, fields, files, known, problems, visit } from "./session";

export type Name = Omit<Field, "text">;

/** Why the last file that was opened or dropped was refused. */
export const fileProblems = signal<Problem[]>([]);

/** Names match in any letter case, and a space, a hyphen and an underscore match each other. */
export function fold(name = "") {
  return name.trim().toLowerCase().replace(/[-_]/g, " ");
}

function isCalled(field: Name, name: Name) {
  return field.key === name.key && fold(field.param) === fold(name.param);
}

export function textOf(name: Name) {
  return fields.value.find((field) => isCalled(field, name))?.text ?? "";
}

export function problemsOf(name: Name) {
  return problems.value.filter(({ field }) => field && isCalled(field, name));
}

export function problemsIn(source: string) {
  return problems.value.filter(({ place }) => place?.source === source);
}

/** A field keeps its place, since the order of parameters is the order of a sweep. */
function withField(name: Name, text: string) {
  const field = { ...name, text };
  const isThere = fields.value.some((old) => isCalled(old, name));
  return isThere ? fields.value.map((old) => (isCalled(old, name) ? field : old)) : [...fields.value, field];
}

export function setField(name: Name, text: string) {
  change({ fields: withField(name, text), files: files.value }, `${name.key}.${name.param ?? ""}`);
}

/** The files that a key names, one on each line. */
export function pathsOf(key: string) {
  return textOf({ key }).split("\n").filter(Boolean);
}

/** Writes a file, and has `key` name it. A file that is emptied is removed. */
export function setFile(path: string, text: string, key?: string) {
  const others: Files = Object.fromEntries(Object.entries(files.value).filter(([name]) => name !== path));
  let named = fields.value;
  if (key) {
    const paths = key === "rules" ? pathsOf(key) : [];
    const kept = text ? [...new Set([...paths, path])] : paths.filter((other) => other !== path);
    named = withField({ key }, kept.join("\n"));
  }
  change({ fields: named, files: text ? { ...others, [path]: text } : others }, path);
}

export function setScenario(text: string) {
  change({ scenario: text, files: files.value }, "scenario");
}

async function decode(file: File) {
  const most = known.value?.mostBytesInFile ?? 0;
  // One byte past the limit is enough for the engine to refuse the file.
  const bytes = await file
    .slice(0, most + 1)
    .arrayBuffer()
    .catch(() => undefined);
  if (!bytes) return failure(`${file.name} cannot be read`, "choose a file, and not a folder");
  return reader.run("decode", file.name, { bytes: new Uint8Array(bytes) });
}

/**
 * Takes in a scenario, rules, a log of play, or any file that the question already names.
 * Gives the name of the last one.
 */
export async function openFiles(chosen: File[]) {
  const texts: [string, string][] = [];
  for (const file of chosen) {
    const result = await decode(file);
    fileProblems.value = result && "problems" in result ? result.problems : [];
    if (!result || "problems" in result) return undefined;
    texts.push([file.name, result.ok]);
  }
  const scenario = texts.find(([name]) => /\.toml$/i.test(name));
  if (scenario) {
    visit({ scenario: scenario[1], files: Object.fromEntries(texts.filter((text) => text !== scenario)) });
    return undefined;
  }
  for (const [name, text] of texts) {
    const isRules = /\.rules$/i.test(name);
    const mentions = [...fields.value.map((field) => field.text), ...Object.values(files.value)];
    if (asked.value) {
      const isNamed = mentions.some((mention) => mention.includes(name));
      setFile(name, text, isNamed ? undefined : isRules ? "rules" : "observed");
    } else if (isRules) {
      visit({ fields: [{ key: "rules", text: name }], files: { [name]: text } });
    } else {
      fileProblems.value = failure(
        "a log of play needs a question",
        "pick its event, then drop the file again",
      ).problems;
    }
  }
  return texts.at(-1)?.[0];
}
