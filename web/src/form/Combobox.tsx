/** A box that completes names. Where it holds several, with commas between, it completes the last. */

import { useSignal } from "@preact/signals";
import type { TargetedKeyboardEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { fold } from "../state/edits";
import { VERBATIM, type Ties } from "./Labelled";

interface Props {
  ties: Ties;
  text: string;
  choices: string[];
  placeholder?: string;
  onChange: (text: string) => void;
}

/** The choices that hold the typed text: the very name first, then those that begin with it. */
function matching(choices: string[], typed: string) {
  const wanted = fold(typed);
  const rank = (choice: string) => Number(fold(choice) !== wanted) + Number(!fold(choice).startsWith(wanted));
  return choices.filter((choice) => fold(choice).includes(wanted)).sort((a, b) => rank(a) - rank(b));
}

export function Combobox({ ties, text, choices, placeholder = "", onChange }: Props) {
  const listing = useSignal<"nothing" | "all" | "matches">("nothing");
  const active = useSignal(-1);
  const list = useRef<HTMLUListElement>(null);
  const earlier = text.slice(0, text.lastIndexOf(",") + 1);
  const last = text.slice(earlier.length);
  const shown = { nothing: () => [], all: () => choices, matches: () => matching(choices, last) }[
    listing.value
  ]();

  useEffect(() => {
    list.current?.children[active.value]?.scrollIntoView({ block: "nearest" });
  }, [active.value, listing.value]);

  const close = () => (listing.value = "nothing");
  const listAll = () => {
    listing.value = "all";
    active.value = choices.findIndex((choice) => fold(choice) === fold(last));
  };
  const pick = (choice: string) => {
    close();
    onChange(earlier + choice);
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLInputElement>) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const choice = shown[active.value];
    if (step && shown.length === 0) listAll();
    else if (step) active.value = Math.min(shown.length - 1, Math.max(0, active.value + step));
    else if (event.key === "Enter" && choice) pick(choice);
    else if (event.key === "Escape" && shown.length > 0) close();
    else return;
    event.preventDefault();
  };

  return (
    <div class="combobox">
      <input
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={shown.length > 0}
        aria-controls={`${ties.id}-list`}
        aria-activedescendant={shown[active.value] ? `${ties.id}-${active.value}` : undefined}
        {...ties}
        {...VERBATIM}
        value={text}
        placeholder={placeholder}
        onInput={(event) => {
          listing.value = "matches";
          active.value = event.currentTarget.value ? 0 : -1;
          onChange(event.currentTarget.value);
        }}
        onFocus={(event) => earlier || event.currentTarget.select()}
        onClick={listAll}
        onBlur={close}
        onKeyDown={onKeyDown}
      />
      <ul
        ref={list}
        id={`${ties.id}-list`}
        role="listbox"
        aria-label="Choices"
        tabIndex={-1}
        hidden={shown.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown.map((choice, at) => (
          <li
            key={choice}
            id={`${ties.id}-${at}`}
            role="option"
            aria-selected={at === active.value}
            onClick={() => pick(choice)}
          >
            {choice}
          </li>
        ))}
      </ul>
    </div>
  );
}
