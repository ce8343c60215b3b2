/** What is known of the hero, each field open to correction. */

import { useSignal } from "@preact/signals";
import type { TargetedEvent } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { reader } from "../engine/engine";
import type { Card as Checked, HeroField, Problem, Reply } from "../engine/protocol";
import { inOrder } from "../form/Combobox";
import { VERBATIM } from "../form/Labelled";
import { Problems, Told } from "../Problems";
import { Prose } from "../Prose";
import { correctHero, pasted } from "../state/hero";
import { keptHero } from "../state/kept";
import { known } from "../state/session";

const WORDS: Record<string, string> = { true: "yes", false: "no" };

function Entry({ field: { name, label, choices, isList }, isNew }: { field: HeroField; isNew: boolean }) {
  const [id, typed, problems] = [useId(), useSignal<string>(), useSignal<Problem[]>([])];
  useEffect(() => {
    if (isNew) document.getElementById(id)?.focus();
  }, []);
  const control = {
    id,
    value: typed.value ?? keptHero.now.value[name] ?? "",
    "aria-invalid": problems.value.length > 0,
    "aria-describedby": `${id}-problems`,
    onInput: ({ currentTarget: { value } }: TargetedEvent<HTMLElement & { value: string }>) => {
      typed.value = value;
      void correctHero(name, value).then((found) => (problems.value = found));
    },
  };
  return (
    <div class="field" data-wide={isList || problems.value.length > 0}>
      <label class="label" for={id}>
        {label}
      </label>
      {isList && (
        <textarea {...control} {...VERBATIM} rows={3} placeholder="Full names, with commas between" />
      )}
      {!isList && choices.length === 0 && <input type="text" {...control} {...VERBATIM} />}
      {choices.length > 0 && (
        <select {...control}>
          <option value="">not known</option>
          {inOrder(choices).map((choice) => (
            <option key={choice} value={choice}>
              {WORDS[choice] ?? choice}
            </option>
          ))}
        </select>
      )}
      <div id={`${id}-problems`} aria-live="polite">
        {problems.value.map((problem, at) => (
          <p class="mistake" key={at}>
            <Told problem={problem} />
          </p>
        ))}
      </div>
    </div>
  );
}

function Remarks() {
  const [hero, checked] = [keptHero.now.value, useSignal<Reply<Checked>>()];
  useEffect(() => {
    void reader.run("hero", { fields: hero }).then((result) => (checked.value = result));
  }, [hero]);
  if (checked.value && "problems" in checked.value) return <Problems list={checked.value.problems} />;
  return [...(checked.value?.ok.warnings ?? []), ...(pasted.value?.notes ?? [])].map((remark) => (
    <p class="notice" key={remark}>
      <Prose text={remark} />
    </p>
  ));
}

export function Card() {
  const [all, added] = [known.value?.heroFields ?? [], useSignal("")];
  // A field that is emptied stays, so that it can be typed in again.
  const shown = useRef(new Set<string>()).current.add(added.value);
  for (const name of Object.keys(keptHero.now.value)) shown.add(name);
  const others = all.filter(({ name }) => !shown.has(name));
  return (
    <>
      <Remarks />
      <div class="card">
        {all
          .filter(({ name }) => shown.has(name))
          .map((field) => (
            <Entry key={field.name} field={field} isNew={field.name === added.value} />
          ))}
      </div>
      <div class="field" hidden={others.length === 0}>
        <select
          aria-label="Add a field"
          value=""
          onChange={(event) => (added.value = event.currentTarget.value)}
        >
          <option value="">Add what the game did not show…</option>
          {others.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </div>
    </>
  );
}
