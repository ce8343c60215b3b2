import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Told } from "../Problems";
import { Prose } from "../Prose";
import { fold, problemsOf, setField, textOf, type Name } from "../state/edits";
import { whoseHero } from "../state/hero";

/** What ties a control to its label, its hint and its problems. */
export interface Ties {
  id: string;
  "data-name": string;
  "aria-labelledby": string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

/** For text that is a name or code, which a phone should not correct. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

interface Props {
  name: Name;
  /** By default, the name in words. */
  label?: string;
  hint?: string;
  isFromHero?: boolean;
  /** Buttons beside the label. */
  action?: ComponentChildren;
  children: (ties: Ties) => ComponentChildren;
}

export function Labelled({ name, label, hint, isFromHero = false, action, children }: Props) {
  const id = useId();
  const [problems, code] = [problemsOf(name), name.param ?? name.key];
  const words = label ?? fold(code).replace(/^./, (first) => first.toUpperCase());
  return (
    <div class="field" data-from-hero={isFromHero}>
      <div class="label">
        <label id={`${id}-label`} for={id}>
          {words}
        </label>
        {fold(words) !== fold(code) && <code>{code}</code>}
        <span class="actions">
          {textOf(name) && name.key !== "seed" && (
            <button class="small" aria-label={`Reset ${words}`} onClick={() => setField(name, "", "reset")}>
              Reset
            </button>
          )}
          {action}
        </span>
      </div>
      {children({
        id,
        "data-name": code,
        "aria-labelledby": `${id}-label`,
        "aria-describedby": `${id}-problems ${id}-hint`,
        "aria-invalid": problems.length > 0,
      })}
      <div id={`${id}-problems`} aria-live="polite">
        {problems.map((problem, at) => (
          <p class="mistake" key={at}>
            <Told problem={problem} />
          </p>
        ))}
      </div>
      <p class="hint" id={`${id}-hint`}>
        {isFromHero && <span class="badge">from {whoseHero.value === "mine" ? "your" : "their"} hero</span>}
        <Prose text={hint ?? ""} />
      </p>
    </div>
  );
}
