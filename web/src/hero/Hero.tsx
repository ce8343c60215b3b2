/** The place for the visitor's hero, and what a question says of whose it is about. */

import { useSignal } from "@preact/signals";
import { Dialog } from "../Dialog";
import { VERBATIM } from "../form/Labelled";
import { Problems } from "../Problems";
import { OpenFile } from "../question/OpenFile";
import { askAbout, hasHero, isHeroOpen, keepHero, pasted, readHero, whoseHero } from "../state/hero";
import { keptHero } from "../state/kept";
import { fileProblems, known } from "../state/session";
import { Card } from "./Card";

function Former() {
  const now = pasted.value;
  const left = known.value?.heroFields.filter(({ name }) => now?.former[name] && !keptHero.now.value[name]);
  if (!now || !left?.length) return null;
  const keep = () => {
    keepHero({ ...now.former, ...keptHero.now.value });
    pasted.value = { ...now, former: {} };
  };
  return (
    <div class="notice">
      This text does not show what was known before: {left.map(({ label }) => label).join(", ")}.
      <div class="buttons">
        <button onClick={keep}>Same hero, so keep those</button>
      </div>
    </div>
  );
}

function Paste() {
  const text = useSignal("");
  return (
    <textarea
      aria-label="The game’s text"
      placeholder="Paste the game’s text here"
      {...VERBATIM}
      autofocus={!hasHero.value}
      rows={4}
      wrap="off"
      value={text.value}
      onInput={(event) => void readHero((text.value = event.currentTarget.value))}
    />
  );
}

function Place() {
  const clearings = useSignal(0);
  const clear = () => {
    keepHero({});
    pasted.value = undefined;
    clearings.value += 1;
  };
  const close = () => {
    isHeroOpen.value = false;
    pasted.value = undefined;
  };
  return (
    <Dialog heading="Your hero" onClose={close}>
      <div class="your-hero" key={clearings.value}>
        <p>
          Paste or drop the two status lines, and every answer is about you. The ^X screens, the inventory,
          the skills, the discoveries and a dumplog tell more.
        </p>
        <Paste />
        <Problems list={[...fileProblems.value, ...(pasted.value?.problems ?? [])]} />
        <Former />
        <Card key={pasted.value?.count} />
        <p class="hint">
          {keptHero.isSaved.value
            ? "These fields are kept in this browser, but not the text or your hero’s name. A link carries only those that its question uses."
            : "This browser will not store your hero, so it lasts until you close or reload the page."}
        </p>
        <div class="buttons">
          <OpenFile />
          {hasHero.value && <button onClick={clear}>Clear my hero</button>}
        </div>
      </div>
    </Dialog>
  );
}

export function YourHero() {
  return (
    <>
      <button data-is-set={hasHero.value} onClick={() => (isHeroOpen.value = true)}>
        Your hero
      </button>
      {isHeroOpen.value && <Place />}
    </>
  );
}

export function WhoseHero() {
  const whose = whoseHero.value;
  if (whose === "nobody's" && !hasHero.value) return null;
  const withMine = () => (hasHero.value ? askAbout(keptHero.now.value) : (isHeroOpen.value = true));
  return (
    <p class={whose === "mine" ? "whose hint" : "whose notice"}>
      {whose === "mine" && "This is about your hero. "}
      {whose === "nobody's" && "This is not about your hero. "}
      {whose === "another's" && "This is about the hero that came with the question. "}
      {whose !== "mine" && <button onClick={withMine}>With my hero</button>}{" "}
      {whose !== "nobody's" && (
        <button class="inline" onClick={() => askAbout({})}>
          Ask without a hero
        </button>
      )}
    </p>
  );
}
