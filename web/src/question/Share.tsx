/** The link to an answer, and the files and texts that can be taken away. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Dialog } from "../Dialog";
import { exporter } from "../engine/engine";
import { SCENARIO, type Files } from "../engine/messages";
import type { Asked, Reply } from "../engine/protocol";
import { Problems } from "../Problems";
import { isBackedUp } from "../state/history";
import { asked, examined, files, problems, seeded } from "../state/session";
import { Progress } from "./Answer";

const SAID_MS = 2000;

function download(name: string, contents: BlobPart) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A page that is not served over HTTPS has no clipboard, so the text is offered for copying by hand. */
function Copy({ text, label, isPrimary = false }: { text: string; label: string; isPrimary?: boolean }) {
  const [isCopied, isShown] = [useSignal(false), useSignal(false)];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      isCopied.value = true;
      setTimeout(() => (isCopied.value = false), SAID_MS);
    } catch {
      isShown.value = true;
    }
  };
  return (
    <>
      <button class={isPrimary ? "primary" : ""} aria-live="polite" onClick={() => void copy()}>
        {isCopied.value ? "Copied" : label}
      </button>
      {isShown.value && (
        <Dialog heading="Copy this text" onClose={() => (isShown.value = false)}>
          <textarea
            aria-label="The text to copy"
            readOnly
            autofocus
            rows={12}
            value={text}
            onFocus={(event) => event.currentTarget.select()}
          />
        </Dialog>
      )}
    </>
  );
}

function Downloads({ texts }: { texts: [string, string][] }) {
  return (
    <div class="buttons">
      {texts.map(([name, text]) => (
        <button key={name} class="file" onClick={() => download(name, text)}>
          {name}
        </button>
      ))}
    </div>
  );
}

/** The question is run again for its files, and its seed makes that the same run. */
function Results({ question, onStop }: { question: Asked; onStop: () => void }) {
  const result = useSignal<Reply<Files>>();
  const share = useSignal<number>();
  useEffect(() => {
    const exporting = new AbortController();
    const options = { signal: exporting.signal, onProgress: (done: number) => (share.value = done) };
    void exporter.run("export", seeded(question), options).then((made) => (result.value = made));
    return () => exporting.abort();
  }, []);

  if (!result.value) return <Progress share={share.value} onStop={onStop} />;
  if ("problems" in result.value) return <Problems list={result.value.problems} />;
  const made = result.value.ok;
  const table = (ending: string) => made[`pivot.${ending}`] ?? made[`summary.${ending}`] ?? "";
  return (
    <>
      <h3>Files</h3>
      <Downloads texts={Object.entries(made).filter(([name]) => !/\.(wiki|md)$/.test(name))} />
      <h3>A table to paste</h3>
      <div class="buttons">
        <Copy text={table("wiki")} label="Copy as a wiki table" />
        <Copy text={table("md")} label="Copy as Markdown" />
      </div>
    </>
  );
}

export function Share() {
  // What is taken away belongs to one question, and closes with it.
  const taken = useSignal<Asked>();
  const close = () => {
    taken.value = undefined;
  };
  useEffect(close, [asked.value]);
  const written = examined.value?.written;
  if (!written) return null;
  return (
    <div class="buttons share">
      {written.isLinkWhole ? (
        written.link && <Copy text={new URL(written.link, location.href).href} label="Copy link" isPrimary />
      ) : (
        <p class="hint">
          This is too large for a link{!isBackedUp.value && ", and a reload would lose its files"}. Share
          run.json instead.
        </p>
      )}
      <button disabled={problems.value.length > 0} onClick={() => (taken.value = asked.value)}>
        Take away…
      </button>
      {taken.value && taken.value === asked.value && (
        <Dialog heading="Take the result away" onClose={close}>
          <Results question={taken.value} onStop={close} />
          <h3>The question, for the command</h3>
          <pre>{written.line}</pre>
          <div class="buttons">
            <Copy text={written.line} label="Copy the line" />
            <Downloads texts={[[SCENARIO, written.scenario], ...Object.entries(files.value)]} />
          </div>
        </Dialog>
      )}
    </div>
  );
}
