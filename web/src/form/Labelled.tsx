import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Told } from "../Problems";
import { Prose } from "../Prose";
import { problemsOf, type Name } from "../state/edits";

/** What ties a control to its label, its hint and its problems. */
export interface Ties {
  id: string;
  "aria-labelledby": string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

/** For text that is a name or code, which a phone should not correct. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

interface Props {
  name: Name;
  label: string;
  hint?: string;
  /** A button beside the label. */
  action?: ComponentChildren;
  children: (ties: Ties) => ComponentChildren;
}

export function Labelled({ name, label, hint, action, children }: Props) {
  const id = useId();
  const problems = problemsOf(name);
  return (
    <div class="field">
      <div class="label">
        <label id={`${id}-label`} for={id}>
          {label}
        </label>
        {action}
      </div>
      {children({
        id,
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
        <Prose text={hint ?? ""} />
      </p>
    </div>
  );
}
