import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "../engine/protocol";

export interface Setup {
  label: string;
  language: keyof typeof LANGUAGES;
  /** Whether it is for a line or two, which need no numbers. */
  isShort?: boolean;
  /** Without it, the text can only be read. */
  onChange?: (text: string) => void;
}

export interface Mounted {
  setText(text: string): void;
  setPlaceholder(text: string): void;
  mark(problems: Problem[]): void;
  destroy(): void;
}

/** These only colour the text. The engine alone says what is wrong with it. */
const KEYWORDS =
  "amend break caution continue draw else event extends fn for game give if in include kits let match outcome " +
  "override param play private renamed require return table tries var whether while why_not";

const rules = simpleMode({
  start: [
    { regex: /#.*/, token: "comment" },
    { regex: /"[^"]*"?/, token: "string" },
    { regex: new RegExp(`(?:${KEYWORDS.replaceAll(" ", "|")})\\b`), token: "keyword" },
    { regex: /\d*[dD](?:\d+(?:[kd][hl]?\d*)?\b|%)|\d+|(?:true|false|none)\b/, token: "number" },
    { regex: /\w+/, token: null },
  ],
});

const LANGUAGES = { rules: StreamLanguage.define(rules), toml: StreamLanguage.define(toml), plain: [] };

/** Marks a change that the page made, and the visitor did not. */
const fromPage = Annotation.define<true>();

export function mount(parent: HTMLElement, text: string, setup: Setup): Mounted {
  const hint = new Compartment();
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      setup.isShort ? [] : lineNumbers(),
      history(),
      bracketMatching(),
      indentUnit.of("    "),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      hint.of([]),
      LANGUAGES[setup.language],
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorState.readOnly.of(!setup.onChange),
      EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        const isTyped = transactions.some((change) => change.docChanged && !change.annotation(fromPage));
        if (isTyped) setup.onChange?.(state.doc.toString());
      }),
    ],
  });
  return {
    setText(insert) {
      if (insert === view.state.doc.toString()) return;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: fromPage.of(true),
      });
    },
    setPlaceholder: (words) => view.dispatch({ effects: hint.reconfigure(words ? placeholder(words) : []) }),
    mark(problems) {
      const within = (offset: number) => Math.min(offset, view.state.doc.length);
      const marks = problems.flatMap(({ place, message }) =>
        place
          ? [{ from: within(place.from), to: within(place.to), severity: "error" as const, message }]
          : [],
      );
      view.dispatch(setDiagnostics(view.state, marks));
    },
    destroy: () => view.destroy(),
  };
}
