import type { Choice } from "../engine/protocol";
import { fold } from "../state/edits";
import type { Ties } from "./Labelled";

/** How the engine writes a list with no names. */
const NO_NAMES = "none";

interface Props {
  ties: Ties;
  choices: Choice[];
  text: string;
  onChange: (text: string) => void;
}

/** A list of names. Those that are not on offer, as they are of another group, stay in it. */
export function Ticks({ ties, choices, text, onChange }: Props) {
  const names = text.split("|").filter((name) => !["", NO_NAMES].includes(fold(name)));
  const isCalled = (choice: Choice) => (name: string) =>
    [choice.name, choice.short].map(fold).includes(fold(name));
  const toggle = (choice: Choice) => {
    const others = names.filter((name) => !isCalled(choice)(name));
    onChange((others.length < names.length ? others : [...names, choice.name]).join("|") || NO_NAMES);
  };
  return (
    <div class="chips ticks" role="group" {...ties} aria-invalid={undefined}>
      {choices
        .toSorted((a, b) => a.short.localeCompare(b.short, "en"))
        .map((choice) => (
          <label key={choice.name}>
            <input type="checkbox" checked={names.some(isCalled(choice))} onChange={() => toggle(choice)} />
            {choice.short}
          </label>
        ))}
    </div>
  );
}
