/** A text with its errors marked in place. CodeMirror is fetched when the first one is shown. */

import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import { Told } from "../Problems";
import type { Mounted, Setup } from "./codemirror";

interface Props extends Setup {
  text: string;
  placeholder?: string;
  problems?: Problem[];
}

export function Editor({ text, placeholder = "", problems = [], ...setup }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const mounted = useSignal<Mounted | "missing">();
  const editor = mounted.value === "missing" ? undefined : mounted.value;
  const onChange = useRef(setup.onChange);
  onChange.current = setup.onChange;

  useEffect(() => {
    const latest = setup.onChange && ((typed: string) => onChange.current?.(typed));
    import("./codemirror").then(
      ({ mount }) =>
        (mounted.value = parent.current
          ? mount(parent.current, text, { ...setup, onChange: latest })
          : undefined),
      () => (mounted.value = "missing"),
    );
  }, []);
  useEffect(() => () => editor?.destroy(), [editor]);
  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  useLayoutEffect(() => editor?.setPlaceholder(placeholder), [editor, placeholder]);
  useLayoutEffect(() => editor?.mark(problems), [editor, JSON.stringify(problems)]);

  return (
    <>
      <div class={setup.isShort ? "editor short" : "editor"} ref={parent} />
      <div aria-live="polite">
        {mounted.value === "missing" && (
          <p class="mistake">The editor could not be fetched. Reload the page.</p>
        )}
        {problems.map((problem, at) => (
          <p class="mistake" key={at}>
            {!setup.isShort && problem.place && `Line ${problem.place.line}: `}
            <Told problem={problem} />
          </p>
        ))}
      </div>
    </>
  );
}
