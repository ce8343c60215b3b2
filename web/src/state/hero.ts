/** The visitor's hero, and how it stands to the one in the question at hand. */

import { computed, signal } from "@preact/signals";
import { reader } from "../engine/engine";
import type { Field, Problem } from "../engine/protocol";
import { setFields, textOf, withField } from "./edits";
import { keptHero, type Hero } from "./kept";
import { asked, fields } from "./session";

const NAME = { key: "hero" };

export const isHeroOpen = signal(false);
/** What came of the last paste. `former` has what was known before it, and it did not show. */
export const pasted = signal<{ count: number; notes: string[]; problems: Problem[]; former: Hero }>();

function lines(hero: Hero) {
  return Object.entries(hero).map(([name, text]) => `${name}=${text}`);
}

export const hasHero = computed(() => lines(keptHero.now.value).length > 0);

export const whoseHero = computed(() => {
  const here = textOf(NAME).split("\n").filter(Boolean);
  if (here.length === 0) return "nobody's";
  return here.sort().join() === lines(keptHero.now.value).sort().join() ? "mine" : "another's";
});

/** In a link with a seed, the single values are those of whoever made it. */
function asExample(field: Field) {
  const isTheirs = asked.value && "link" in asked.value && /[#&]seed=/.test(asked.value.link);
  const isSingle = ["params", "game"].includes(field.key) && !/,|\.\.|^\*$/.test(field.text);
  return isTheirs && isSingle ? { ...field, isExample: true } : field;
}

/** Asks the question at hand about this hero. */
export function askAbout(hero: Hero) {
  const text = lines(hero).join("\n");
  if (fields.value.length === 0 || !asked.value) return;
  const named = withField(NAME, text);
  setFields(text ? named.map(asExample) : named, "hero");
}

export function keepHero(hero: Hero) {
  const isFollowed = lines(hero).length > 0 || whoseHero.value === "mine";
  keptHero.set(hero);
  if (isFollowed) askAbout(hero);
}

/** Nothing of the former hero is carried over unasked, since this may be another game. */
export async function readHero(text: string) {
  const result = await reader.run("hero", { text });
  if (!result) return;
  const { count = 0, former = {} } = pasted.value ?? {};
  if ("problems" in result) {
    pasted.value = { count, notes: [], problems: text.trim() ? result.problems : [], former };
    return;
  }
  const { fields: hero, notes } = result.ok;
  const left = Object.entries({ ...former, ...keptHero.now.value }).filter(([name]) => !(name in hero));
  pasted.value = { count: count + 1, notes, problems: [], former: Object.fromEntries(left) };
  keepHero(hero);
}

/** Sets one field, or says why it cannot be so. An empty text makes it unknown. */
export async function correctHero(name: string, text: string) {
  const result = await reader.run("hero", { fields: { [name]: text } });
  if (!result || "problems" in result) return result?.problems ?? [];
  const others = Object.entries(keptHero.now.value).filter(([other]) => other !== name);
  keepHero({ ...Object.fromEntries(others), ...result.ok.fields });
  return [];
}
