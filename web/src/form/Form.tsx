/** The fields of a question. The engine says which there are, and reads what is typed in them. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/Editor";
import type { KeyTerms, Parameter } from "../engine/protocol";
import { Prose } from "../Prose";
import { fold, problemsOf, setField, textOf, type Name } from "../state/edits";
import { answer, examined, fields, freshSeed, known } from "../state/session";
import { Games } from "./Games";
import { KeyField } from "./KeyField";
import { nameOf, ParameterField } from "./ParameterField";

/** The keys that turn one play of an event into a larger question, in the order shown. */
const QUESTION_KEYS = ["given", "repeat", "until", "max_tries", "outcomes"];
/** The keys that have controls of their own. */
const OWN_CONTROLS = ["event", "expr", "game", "hero", "params"];

export function hasControl({ key, param }: Name) {
  if (key === "game") return examined.value?.form !== undefined;
  if (key === "params") return param !== undefined;
  return !["event", "hero"].includes(key) && !known.value?.keys.find((terms) => terms.key === key)?.isFile;
}

interface FoldProps {
  heading: string;
  names: Name[];
  /** Whether it starts open if any of its fields is filled. */
  showsFilled?: boolean;
  onToggle?: (isOpen: boolean) => void;
  children: ComponentChildren;
}

function Fold({ heading, names, showsFilled = false, onToggle, children }: FoldProps) {
  const filled = names.filter((name) => name.key !== "seed" && textOf(name).trim()).length;
  const isOpen = useSignal(showsFilled && filled > 0);
  const hasProblems = names.some((name) => problemsOf(name).length > 0);
  useLayoutEffect(() => {
    if (hasProblems) isOpen.value = true;
  }, [hasProblems]);
  if (names.length === 0) return null;
  return (
    <details
      class="fold"
      open={isOpen.value}
      onToggle={({ currentTarget }) => {
        isOpen.value = currentTarget.open;
        onToggle?.(currentTarget.open);
      }}
    >
      <summary>
        {heading} {filled > 0 && <span class="badge">{filled} set</span>}
      </summary>
      {children}
    </details>
  );
}

function Expression() {
  const name = { key: "expr" };
  return (
    <div class="field">
      <p class="label">Expression</p>
      <Editor
        label="Expression"
        language="rules"
        isShort
        text={textOf(name)}
        problems={problemsOf(name)}
        onChange={(text) => setField(name, text)}
      />
      <p class="hint">
        <Prose text="Dice, arithmetic and comparisons, such as `2d6 >= 9`. Any other name becomes a parameter." />
      </p>
    </div>
  );
}

function Outcomes() {
  return (
    <dl class="outcomes hint">
      {examined.value?.form?.outcomes.map(({ name, doc }) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
          </dt>{" "}
          <dd>
            <Prose text={doc} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A value for a parameter that the event lacks still gets a field, in which it can be cleared. */
function parameters(): Parameter[] {
  const declared = examined.value?.form?.params ?? [];
  const strays = fields.value.flatMap(({ param, text }) =>
    param && text && declared.every(({ name }) => fold(name) !== fold(param)) ? [param] : [],
  );
  const domain = { kind: "name" as const, names: [] };
  return [
    ...declared,
    ...strays.map((name) => ({
      name,
      label: name,
      doc: "",
      domain,
      takes: "",
      isProminent: true,
      isHidden: false,
    })),
  ];
}

/**
 * Parameters come out of their fold if they are given or filled, or if an answer turns on them. Each joins the end
 * and none goes back, so that no field moves while it is typed in.
 */
function useShown(params: Parameter[], isUnfolded: boolean) {
  const names = useRef(new Set<string>()).current;
  const deciding = isUnfolded ? [] : (answer.value?.cues.deciding ?? []);
  for (const param of params) {
    const isGiven = !isUnfolded && (textOf(nameOf(param)) !== "" || param.filled !== undefined);
    if (param.isProminent || isGiven || deciding.includes(param.name)) names.add(param.name);
  }
  return [...names].flatMap((name) => params.filter((param) => param.name === name));
}

export function Form() {
  const [params, isUnfolded] = [parameters(), useSignal(false)];
  const shown = useShown(params, isUnfolded.value);
  const folded = params.filter((param) => !shown.includes(param) && !param.isHidden);
  const paramField = (param: Parameter) =>
    !param.isHidden && <ParameterField key={param.name} param={param} />;

  const keys = known.value?.keys.filter(({ key, isFile }) => !isFile && !OWN_CONTROLS.includes(key)) ?? [];
  const upFront = keys.filter(({ key }) => key === "only" && examined.value?.form?.items.length);
  const questions = QUESTION_KEYS.flatMap((name) => keys.filter(({ key }) => key === name));
  const settings = keys.filter((terms) => !questions.includes(terms) && !upFront.includes(terms));
  const keyField = (terms: KeyTerms) => (
    <KeyField key={terms.key} terms={terms}>
      {terms.key === "seed" && (
        <button class="small" onClick={() => setField({ key: "seed" }, freshSeed())}>
          New seed
        </button>
      )}
    </KeyField>
  );

  return (
    <div class="form">
      {fields.value.some(({ key }) => key === "expr") && <Expression />}
      {shown.map(paramField)}
      {upFront.map(keyField)}
      {params.length > 0 && (
        <p class="hint tip">
          <Prose text="To compare, give several values, as in `1,5,9`, or a range, as in `1..10`." />
        </p>
      )}
      <Games />
      <Fold
        heading="More parameters"
        names={folded.map(nameOf)}
        onToggle={(isOpen) => (isUnfolded.value = isOpen)}
      >
        {folded.map(paramField)}
      </Fold>
      <Fold heading="Conditions and repeats" names={questions.map(({ key }) => ({ key }))} showsFilled>
        <p class="hint">A condition can use the parameters and these outcomes:</p>
        <Outcomes />
        {questions.map(keyField)}
      </Fold>
      <Fold heading="Checks, tables and trials" names={settings.map(({ key }) => ({ key }))}>
        {settings.map(keyField)}
      </Fold>
    </div>
  );
}
