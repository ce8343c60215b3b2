/** The event's rule, and the visitor's own. */

import { Editor } from "../editor/Editor";
import { SAMPLE_RULES, variant } from "../home/blanks";
import { areRulesKept, rules, rulesPath, setField, setFile, setRules, textIn, textOf } from "../state/edits";
import { keptRules, opened } from "../state/kept";
import { change, examined, tab } from "../state/session";
import { FileEditor } from "./FileEditor";

function Manual() {
  return (
    <a href="rules.html" target="_blank">
      the manual of the language
    </a>
  );
}

/** Adds a game to the visitor's rules, and ticks it beside its base. */
function StartVariant() {
  const form = examined.value?.form;
  const base = form?.games.findLast(({ isChosen }) => isChosen);
  if (!form || !base) return null;
  const start = () => {
    const [path, { name, block }] = [rulesPath(), variant(base.name, form)];
    setFile(path, [textIn(path), block].filter(Boolean).join("\n"), "rules");
    setField({ key: "game" }, `${base.name},${name}`, path);
    tab.value = path;
  };
  return <button onClick={start}>Start a variant of {base.title}</button>;
}

export function Rule() {
  return (
    <>
      <p class="hint">
        Both engines run this text; <Manual /> explains it. To change a part, make a game of your own, and
        compare the two.
      </p>
      <div class="buttons">
        <StartVariant />
      </div>
      <Editor label="The rule" language="rules" text={examined.value?.form?.rule ?? ""} />
    </>
  );
}

/** How the question's rules stand to those in the browser's storage. */
function Keeping() {
  const [kept, here] = [keptRules.now.value, rules.value];
  const [hasKept, hasHere] = [kept.paths.length > 0, here.paths.length > 0];
  if (!areRulesKept())
    return (
      <div class="notice">
        {!hasHere && "Your rules are not in use here."}
        {hasHere &&
          (hasKept
            ? "These are not the rules that you keep in this browser."
            : "These rules will be kept in this browser once you change them.")}
        <div class="buttons">
          {hasKept && <button onClick={() => setRules(kept)}>Use mine</button>}
          {hasHere && (
            <button onClick={() => keptRules.set(here)}>Keep these{hasKept && " in place of mine"}</button>
          )}
        </div>
      </div>
    );
  if (!keptRules.isSaved.value)
    return <p class="notice">This browser will not store your rules. Copy the link to keep them.</p>;
  return (
    <p class="hint">
      Your rules are kept in this browser, go with you to every question, and travel in its link.{" "}
      {hasHere && (
        <button class="inline" onClick={() => setRules({ paths: [], files: {} })}>
          Leave them out of this one.
        </button>
      )}
    </p>
  );
}

export function OwnRules() {
  const others = examined.value?.own.events.filter(({ event }) => event !== textOf({ key: "event" })) ?? [];
  return (
    <>
      <p class="hint">
        Write an event, or a game that extends another. See <Manual />.
      </p>
      <div class="buttons">
        {others.map(({ event, link }) => (
          <button key={event} class="primary" onClick={() => change(opened(link, rules.value), "event")}>
            Ask {event}
          </button>
        ))}
        <StartVariant />
      </div>
      <FileEditor path={rulesPath()} under="rules" placeholder={SAMPLE_RULES} />
      <Keeping />
    </>
  );
}
