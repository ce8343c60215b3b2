/** The ways to change a question, each under its tab: the form, and the texts behind it. */

import { signal } from "@preact/signals";
import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/Editor";
import { SCENARIO } from "../engine/messages";
import type { Problem } from "../engine/protocol";
import { Form, hasControl } from "../form/Form";
import { FIRST_RULES, RULES_FILE, SAMPLE_RULES } from "../home/blanks";
import { openFiles, pathsOf, problemsIn, setFile, setScenario, textOf } from "../state/edits";
import { asked, change, examined, files } from "../state/session";

const LOG_FILE = "log.csv";

/** "question", "rule", or the name of a file. */
export const tab = signal("question");

/** Whether the tab that is open shows this problem in its place. */
export function isMarked({ field, place }: Problem) {
  return tab.value === "question" ? field !== undefined && hasControl(field) : place?.source === tab.value;
}

export async function openAndShow(chosen: File[]) {
  tab.value = (await openFiles(chosen)) ?? tab.value;
}

export function OpenFile() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>Open a file…</button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void openAndShow([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

interface FileProps {
  path: string;
  /** The key that names the file. */
  under?: string;
  placeholder?: string;
  children?: ComponentChildren;
}

function FileEditor({ path, under, placeholder = "", children }: FileProps) {
  const text = Object.hasOwn(files.value, path) ? (files.value[path] ?? "") : "";
  return (
    <>
      {children}
      <Editor
        label={path}
        language={/\.rules$/i.test(path) || under === "rules" ? "rules" : "plain"}
        text={text}
        placeholder={placeholder}
        problems={problemsIn(path)}
        onChange={(typed) => setFile(path, typed, under)}
      />
      <div class="buttons">
        <OpenFile />
        {text && <button onClick={() => setFile(path, "", under)}>Remove {path}</button>}
      </div>
    </>
  );
}

function OwnEvents() {
  const others = examined.value?.ownEvents.filter(({ event }) => event !== textOf({ key: "event" })) ?? [];
  return (
    <div class="buttons">
      {others.map(({ event, link }) => (
        <button key={event} class="primary" onClick={() => change({ link }, "event")}>
          Ask {event}
        </button>
      ))}
    </div>
  );
}

function Rule() {
  return (
    <>
      <p class="hint">Both engines run this text. To change a part, override it under “Your rules”.</p>
      <Editor label="The rule" language="rules" text={examined.value?.form?.rule ?? ""} />
    </>
  );
}

function Scenario() {
  const text =
    asked.value && "scenario" in asked.value ? asked.value.scenario : examined.value?.written?.scenario;
  return (
    <>
      <p class="hint">The whole question, as a file that the command can run.</p>
      <Editor
        label="The scenario"
        language="toml"
        text={text ?? ""}
        problems={problemsIn(SCENARIO)}
        onChange={setScenario}
      />
    </>
  );
}

function tabs() {
  const [rules = RULES_FILE] = pathsOf("rules");
  const [log = LOG_FILE] = pathsOf("observed");
  const others = new Set([...Object.keys(files.value), ...pathsOf("rules"), ...pathsOf("cases")]);
  const outcome = examined.value?.form?.outcomes[0]?.name ?? "outcome";
  const keyOf = (path: string) => ["rules", "cases"].find((key) => pathsOf(key).includes(path));
  return [
    { id: "question", label: "Question", panel: <Form /> },
    { id: "rule", label: "Rule", panel: <Rule /> },
    {
      id: rules,
      label: "Your rules",
      panel: (
        <FileEditor path={rules} under="rules" placeholder={SAMPLE_RULES}>
          <p class="hint">
            Write an event, or override part of the rule. What you write travels in the link.
          </p>
          <OwnEvents />
        </FileEditor>
      ),
    },
    { id: SCENARIO, label: "Scenario", panel: <Scenario /> },
    {
      id: log,
      label: "Log",
      panel: (
        <FileEditor path={log} under="observed" placeholder={`${outcome},count\n1,17\n0,3`}>
          <p class="hint">
            Paste or drop a log of real play, to test it against the rule. Head a column with an outcome’s
            name, and give a row for each time, or add a column <code>count</code>.
          </p>
        </FileEditor>
      ),
    },
    ...[...others]
      .filter((path) => ![rules, log, SCENARIO, "question", "rule"].includes(path))
      .map((path) => ({ id: path, label: path, panel: <FileEditor path={path} under={keyOf(path)} /> })),
  ];
}

function firstTab() {
  if (asked.value && "scenario" in asked.value) return SCENARIO;
  const isAboutRules = asked.value === FIRST_RULES || !(textOf({ key: "event" }) || textOf({ key: "expr" }));
  return (isAboutRules ? pathsOf("rules")[0] : undefined) ?? "question";
}

export function Workbench() {
  useLayoutEffect(() => {
    tab.value = firstTab();
  }, []);
  const all = tabs();
  const at = Math.max(
    0,
    all.findIndex(({ id }) => id === tab.value),
  );
  const open = all[at];
  // A file's tab goes when the file does.
  useLayoutEffect(() => {
    if (all.every(({ id }) => id !== tab.value)) tab.value = "question";
  });

  const move = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>) => {
    const to = { ArrowRight: at + 1, ArrowLeft: at + all.length - 1, Home: 0, End: all.length - 1 }[key];
    const button = to === undefined ? undefined : currentTarget.querySelectorAll("button")[to % all.length];
    button?.focus();
    button?.click();
  };
  return (
    <section class="workbench" aria-label="Change the question">
      <div role="tablist" aria-label="Ways to change the question" onKeyDown={move}>
        {all.map(({ id, label }, index) => (
          <button
            key={label}
            id={`tab-${index}`}
            role="tab"
            aria-selected={index === at}
            aria-controls="panel"
            tabIndex={index === at ? 0 : -1}
            onClick={() => (tab.value = id)}
          >
            {label}
          </button>
        ))}
      </div>
      <div id="panel" role="tabpanel" aria-labelledby={`tab-${at}`} key={open?.id}>
        {open?.panel}
      </div>
    </section>
  );
}
