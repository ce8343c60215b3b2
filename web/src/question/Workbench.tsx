/** The ways to change a question, each under its tab: the form, and the texts behind it. */

import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/Editor";
import { SCENARIO } from "../engine/messages";
import type { Problem } from "../engine/protocol";
import { Form, hasControl } from "../form/Form";
import { Prose } from "../Prose";
import { isScenarioBroken, pathsOf, problemsIn, rulesPath, setScenario, textOf } from "../state/edits";
import { answer, asked, examined, files, tab } from "../state/session";
import { FileEditor } from "./FileEditor";
import { OwnRules, Rule } from "./Rules";

const LOG_FILE = "log.csv";
const MOST_HEADINGS = 12;

/** Whether the tab that is open shows this problem in its place. */
export function isMarked({ field, place }: Problem) {
  return tab.value === "question" ? field !== undefined && hasControl(field) : place?.source === tab.value;
}

/** The form and the scenario are written from each other, so each waits while the other cannot be read. */
function Unless({
  isBroken,
  other,
  children,
}: {
  isBroken: boolean;
  other: string;
  children: ComponentChildren;
}) {
  return (
    <>
      {isBroken && (
        <p class="notice">
          The {other === SCENARIO ? "scenario" : "question"} cannot be read as it stands.{" "}
          <button onClick={() => (tab.value = other)}>Mend it first</button>
        </p>
      )}
      <div class="stack" hidden={isBroken}>
        {children}
      </div>
    </>
  );
}

function Scenario() {
  const text =
    asked.value && "scenario" in asked.value ? asked.value.scenario : examined.value?.written?.scenario;
  return (
    <Unless isBroken={text === undefined} other="question">
      <p class="hint">The whole question, as a file that the command can run.</p>
      <Editor
        label="The scenario"
        language="toml"
        text={text ?? ""}
        problems={problemsIn(SCENARIO)}
        onChange={setScenario}
      />
    </Unless>
  );
}

function Log({ path }: { path: string }) {
  const cues = answer.value?.cues;
  const headings = cues?.logHeadings ?? examined.value?.form?.outcomes.map(({ name }) => name) ?? [];
  const named = headings.slice(0, MOST_HEADINGS).map((name) => `\`${name}\``);
  if (headings.length > MOST_HEADINGS) named.push("another of its outcomes");
  const choice = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(named) || "an outcome’s name";
  return (
    <>
      <p class="hint">
        <Prose
          text={`Paste or drop a log of real play, to test it against the rule. Head a column with ${choice}. Give a row for each time, with 1 for yes and 0 for no, or add a column \`count\`.`}
        />
      </p>
      <FileEditor path={path} under="observed" placeholder={cues?.logExample} />
    </>
  );
}

function tabs() {
  const [rules, [log = LOG_FILE]] = [rulesPath(), pathsOf("observed")];
  const others = new Set([...Object.keys(files.value), ...pathsOf("rules"), ...pathsOf("cases")]);
  const keyOf = (path: string) => ["rules", "cases"].find((key) => pathsOf(key).includes(path));
  const form = (
    <Unless isBroken={isScenarioBroken()} other={SCENARIO}>
      <Form key={textOf({ key: "event" })} />
    </Unless>
  );
  return [
    { id: "question", label: "Question", panel: form },
    { id: "rule", label: "Rule", panel: <Rule /> },
    { id: rules, label: "Your rules", panel: <OwnRules /> },
    { id: SCENARIO, label: "Scenario", panel: <Scenario /> },
    { id: log, label: "Log", panel: <Log path={log} /> },
    ...[...others]
      .filter((path) => ![rules, log, SCENARIO, "question", "rule"].includes(path))
      .map((path) => ({ id: path, label: path, panel: <FileEditor path={path} under={keyOf(path)} /> })),
  ];
}

export function Workbench() {
  const all = tabs();
  const at = Math.max(
    0,
    all.findIndex(({ id }) => id === tab.value),
  );
  // A panel that has been opened stays, and so keeps what can be undone in it.
  const seen = useRef(new Set<string | undefined>()).current.add(all[at]?.label);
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
            aria-controls={`panel-${index}`}
            tabIndex={index === at ? 0 : -1}
            onClick={() => (tab.value = id)}
          >
            {label}
          </button>
        ))}
      </div>
      {all.map(({ label, panel }, index) => (
        <div
          key={label}
          id={`panel-${index}`}
          class="stack"
          role="tabpanel"
          aria-labelledby={`tab-${index}`}
          hidden={index !== at}
        >
          {seen.has(label) && panel}
        </div>
      ))}
    </section>
  );
}
