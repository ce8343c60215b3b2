/** Files that are dropped on the page or opened. The engine says what each is for. */

import { reader } from "../engine/engine";
import { failure, type Files } from "../engine/messages";
import type { Reply, Taken } from "../engine/protocol";
import { keepingRules } from "./edits";
import { askAbout, isHeroOpen, readHero } from "./hero";
import { keptRules } from "./kept";
import { asked, change, fileProblems, files, known, tab, visit } from "./session";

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

/** While the hero's place is open, all that is dropped is for the hero. */
async function take(chosen: File[]): Promise<Reply<Taken> | undefined> {
  const texts: Files = {};
  for (const file of chosen) {
    const text = await decode(file);
    if (!text || "problems" in text) return text;
    texts[file.name] = text.ok;
  }
  if (isHeroOpen.value) return { ok: { hero: Object.values(texts).join("\n\n"), isScenario: false } };
  return reader.run("take", { files: texts, onto: asked.value, rules: keptRules.now.value });
}

/** A hero that comes with a scenario is for that question alone. */
async function takeHero(text: string, hasScenario: boolean) {
  if (hasScenario) {
    const card = await reader.run("hero", { text });
    if (card && "ok" in card) askAbout(card.ok.fields);
  } else {
    await readHero(text);
    isHeroOpen.value = true;
  }
}

/** Takes in all of the files, or none. */
export async function openFiles(chosen: File[]) {
  const result = chosen.length > 0 ? await take(chosen) : undefined;
  fileProblems.value = result && "problems" in result ? result.problems : [];
  if (!result || "problems" in result) return;
  const { asked: question, isScenario, hero } = result.ok;
  if (question && isScenario) visit(question);
  else if (question) {
    keepingRules(() => (asked.value ? change(question, "drop") : visit(question)));
    tab.value = chosen.findLast(({ name }) => Object.hasOwn(files.value, name))?.name ?? tab.value;
  }
  if (hero !== undefined) await takeHero(hero, isScenario);
}
