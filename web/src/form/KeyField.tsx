import type { ComponentChildren } from "preact";
import type { KeyTerms } from "../engine/protocol";
import { setField, textOf } from "../state/edits";
import { examined } from "../state/session";
import { AddValue, Combobox } from "./Combobox";
import { Labelled, VERBATIM, type Ties } from "./Labelled";

function choicesOf({ key, choices }: KeyTerms) {
  const form = examined.value?.form;
  const namesOutcomes = key === "only" || key === "rank";
  return form && namesOutcomes ? [...form.outcomes.map(({ name }) => name), ...form.items] : choices;
}

/** The field of a scenario's key. One that holds a table takes an entry on each line. */
export function KeyField({ terms, children }: { terms: KeyTerms; children?: ComponentChildren }) {
  const name = { key: terms.key };
  const [text, choices] = [textOf(name), choicesOf(terms)];
  const onChange = (typed: string) => setField(name, typed);
  const control = (ties: Ties) => {
    if (choices.length > 0)
      return (
        <Combobox name={name} ties={ties} choices={choices} placeholder={terms.key === "only" ? "all" : ""} />
      );
    const shared = { ...ties, ...VERBATIM, value: text };
    return terms.hasEntries ? (
      <textarea
        {...shared}
        rows={text.split("\n").length}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    ) : (
      <input type="text" {...shared} onInput={(event) => onChange(event.currentTarget.value)} />
    );
  };
  const example = terms.example && choices.length === 0 ? ` For example: \`${terms.example}\`.` : "";
  const hint = `${terms.meaning}.${terms.hasEntries ? " Write one on each line." : ""}${example}`;
  return (
    <Labelled
      name={name}
      hint={hint}
      action={
        <>
          {terms.key === "only" && <AddValue name={name} />}
          {children}
        </>
      }
    >
      {control}
    </Labelled>
  );
}
