/** Reading and changing the fields and files of the question at hand. */

import { computed } from "@preact/signals";
import { reader } from "../engine/engine";
import type { Files } from "../engine/messages";
import type { Field, Rules } from "../engine/protocol";
import { keptRules } from "./kept";
import { asked, change, examined, fields, files, problems, seeded } from "./session";

export type Name = Pick<Field, "key" | "param">;

export const RULES_FILE = "my.rules";

/** Names match in any letter case, and a space, a hyphen and an underscore match each other. */
export function fold(name = "") {
  return name.trim().toLowerCase().replace(/[-_]/g, " ");
}

function isCalled(field: Name, name: Name) {
  return field.key === name.key && fold(field.param) === fold(name.param);
}

/** An example that has given way to the hero is as good as gone. */
export function textOf(name: Name) {
  const field = fields.value.find((field) => isCalled(field, name));
  const hasGivenWay = examined.value?.givenWay.map(fold).includes(fold(name.param ?? name.key));
  return !field || (field.isExample && hasGivenWay) ? "" : field.text;
}

export function problemsOf(name: Name) {
  return problems.value.filter(({ field }) => field && isCalled(field, name));
}

export function problemsIn(source: string) {
  return problems.value.filter(({ place }) => place?.source === source);
}

/** A field keeps its place, since the order of parameters is the order of a sweep. */
export function withField(name: Name, text: string) {
  const field = { ...name, text };
  const isThere = fields.value.some((old) => isCalled(old, name));
  return isThere ? fields.value.map((old) => (isCalled(old, name) ? field : old)) : [...fields.value, field];
}

/** Whether the question is a scenario's text that cannot be read. Its fields are then not the whole of it. */
export function isScenarioBroken() {
  return asked.value !== undefined && "scenario" in asked.value && !examined.value?.written;
}

/** A scenario stays as it was written until a field changes, and is then the base of the new one. */
function edit(named: Field[], texts: Files, control: string) {
  const now = asked.value ?? { fields: [], files: {} };
  const base = "scenario" in now ? now.scenario : "base" in now ? now.base : undefined;
  const isSame = JSON.stringify(named) === JSON.stringify(fields.value);
  if ("scenario" in now && (isSame || isScenarioBroken())) change({ ...now, files: texts }, control);
  else change({ fields: named, files: texts, base }, control);
}

export function setFields(named: Field[], control: string) {
  edit(named, files.value, control);
}

export function setField(name: Name, text: string, control = `${name.key}.${name.param ?? ""}`) {
  setFields(withField(name, text), control);
}

/** Whether the engine takes what a field now holds. */
export async function isValid(name: Name) {
  const result = asked.value && (await reader.run("check", seeded(asked.value)));
  return !result || "ok" in result || !result.problems.some(({ field }) => field && isCalled(field, name));
}

export function setScenario(text: string) {
  change({ scenario: text, files: files.value }, "scenario");
}

/** The files that a key names, one on each line. */
export function pathsOf(key: string) {
  return textOf({ key }).split("\n").filter(Boolean);
}

export function textIn(path: string) {
  return Object.hasOwn(files.value, path) ? (files.value[path] ?? "") : "";
}

function filesBut(paths: string[]): Files {
  return Object.fromEntries(Object.entries(files.value).filter(([path]) => !paths.includes(path)));
}

function withPaths(key: string | undefined, alter: (paths: string[]) => string[]) {
  return key ? withField({ key }, [...new Set(alter(pathsOf(key)))].join("\n")) : fields.value;
}

/** Writes a file, and has `key` name it. */
export function setFile(path: string, text: string, key?: string) {
  const named = withPaths(key, (paths) => (key === "rules" ? [...paths, path] : [path]));
  keepingRules(() => edit(named, { ...files.value, [path]: text }, path));
}

export function removeFile(path: string, key?: string) {
  const named = withPaths(key, (paths) => paths.filter((other) => other !== path));
  keepingRules(() => edit(named, filesBut([path]), path));
}

/** The question's rule files, and the files that they name. */
export const rules = computed((): Rules => {
  const paths = pathsOf("rules");
  return { paths, files: paths.length > 0 ? filesBut([...pathsOf("observed"), ...pathsOf("cases")]) : {} };
});

export function rulesPath() {
  return rules.value.paths[0] ?? RULES_FILE;
}

export function setRules({ paths, files: texts }: Rules) {
  const others = filesBut(Object.keys(rules.value.files));
  edit(
    withPaths("rules", () => paths),
    { ...others, ...texts },
    "rules",
  );
}

function areSame(a: Rules, b: Rules) {
  const paths = Object.keys({ ...a.files, ...b.files });
  return a.paths.join() === b.paths.join() && paths.every((path) => a.files[path] === b.files[path]);
}

export function areRulesKept() {
  return areSame(rules.value, keptRules.now.value);
}

/** Stores what `act` does to the question's rules, unless that would overwrite others that are stored. */
export function keepingRules(act: () => void) {
  const before = rules.value;
  const isFree = !asked.value || areRulesKept() || keptRules.now.value.paths.length === 0;
  act();
  if (isFree && !areSame(before, rules.value)) keptRules.set(rules.value);
}
