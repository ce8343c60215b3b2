/** A box that completes names. Picking one replaces what it holds, unless that was left open by a comma. */

import { useSignal } from "@preact/signals";
import type { TargetedKeyboardEvent, TargetedMouseEvent } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { fold, isValid, setField, textOf, type Name } from "../state/edits";
import { VERBATIM, type Ties } from "./Labelled";

/** A longer list than this is searched by eye, whatever order the rules give it. */
const FEW_CHOICES = 16;

interface Props {
  name: Name;
  ties: Ties;
  choices: string[];
  placeholder?: string;
}

export function inOrder(choices: string[]) {
  const isScale = choices.length <= FEW_CHOICES || choices.every((choice) => /^\d/.test(choice));
  return isScale ? choices : choices.toSorted(new Intl.Collator("en").compare);
}

/** The choices that hold the typed text: the very name first, then those that begin with it. */
function matching(choices: string[], typed: string) {
  const wanted = fold(typed);
  const rank = (choice: string) => Number(fold(choice) !== wanted) + Number(!fold(choice).startsWith(wanted));
  return choices.filter((choice) => fold(choice).includes(wanted)).sort((a, b) => rank(a) - rank(b));
}

/** Opens a field's box for one more value. */
export function AddValue({ name }: { name: Name }) {
  const text = textOf(name).trim();
  const add = ({ currentTarget }: TargetedMouseEvent<HTMLElement>) => {
    const box = currentTarget.closest(".field")?.querySelector("input");
    if (!box) return;
    box.value = text.replace(/,?$/, ",");
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
    box.dispatchEvent(new Event("input"));
  };
  if (!text || text === "*") return null;
  return (
    <button class="small" aria-label="Add another value" onClick={add}>
      Add
    </button>
  );
}

export function Combobox({ name, ties, choices, placeholder = "" }: Props) {
  const listing = useSignal<"nothing" | "all" | "matches">("nothing");
  /** The choice that the arrow keys have reached. */
  const reached = useSignal(-1);
  const list = useRef<HTMLUListElement>(null);
  const [text, ordered] = [textOf(name), useMemo(() => inOrder(choices), [choices])];
  const last = text.slice(text.lastIndexOf(",") + 1);
  const earlier = listing.value === "matches" || !last.trim() ? text.slice(0, text.length - last.length) : "";
  const shown = { nothing: [], all: ordered, matches: matching(ordered, last) }[listing.value];
  // Text that is a value already, as `25` is beside `18/25`, is not completed unasked.
  const completion = listing.value === "matches" && last.trim() ? shown[0] : undefined;
  const active = reached.value < 0 && completion && ties["aria-invalid"] ? 0 : reached.value;

  useEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
  }, [active, listing.value]);

  const close = () => (listing.value = "nothing");
  const listAll = () => {
    listing.value = "all";
    reached.value = ordered.findIndex((choice) => fold(choice) === fold(text));
  };
  const pick = (choice: string) => {
    close();
    setField(name, earlier + choice);
  };
  const accept = async () => {
    const choice = shown[reached.value];
    close();
    if (choice) pick(choice);
    else if (completion && !(await isValid(name)) && textOf(name) === text) pick(completion);
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLInputElement>) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && shown.length === 0) listAll();
    else if (step) reached.value = Math.min(shown.length - 1, Math.max(0, active + step));
    else if (event.key === "Enter" || event.key === "Tab") void accept();
    else if (event.key === "Escape" && shown.length > 0) close();
    else return;
    if (event.key !== "Tab") event.preventDefault();
  };

  return (
    <div class="combobox">
      <input
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={shown.length > 0}
        aria-controls={`${ties.id}-list`}
        aria-activedescendant={shown[active] ? `${ties.id}-${active}` : undefined}
        {...ties}
        {...VERBATIM}
        value={text}
        placeholder={placeholder}
        onInput={(event) => {
          listing.value = "matches";
          reached.value = -1;
          setField(name, event.currentTarget.value);
        }}
        onFocus={(event) => text.includes(",") || event.currentTarget.select()}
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
            aria-selected={at === active}
            onClick={() => pick(choice)}
          >
            {choice}
          </li>
        ))}
      </ul>
    </div>
  );
}
