/** The link to an answer, and the files and texts that can be taken away. */

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { exporter } from "../engine/engine";
import { SCENARIO, type Files } from "../engine/messages";
import type { Reply } from "../engine/protocol";
import { Problems } from "../Problems";
import { asked, examined, files, problems, seed } from "../state/session";
import { Progress } from "./Answer";

const SAID_MS = 2000;

function download(name: string, contents: BlobPart) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A page that is not served over HTTPS has no clipboard, so the text is offered for copying by hand. */
function Copy({ text, label, isPrimary = false }: { text: string; label: string; isPrimary?: boolean }) {
  const isCopied = useSignal(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      isCopied.value = true;
      setTimeout(() => (isCopied.value = false), SAID_MS);
    } catch {
      prompt("Copy this:", text);
    }
  };
  return (
    <button class={isPrimary ? "primary" : ""} aria-live="polite" onClick={() => void copy()}>
      {isCopied.value ? "Copied" : label}
    </button>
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
function Results({ onStop }: { onStop: () => void }) {
  const result = useSignal<Reply<Files>>();
  const share = useSignal<number>();
  useEffect(() => {
    const exporting = new AbortController();
    const options = { signal: exporting.signal, onProgress: (done: number) => (share.value = done) };
    if (asked.value)
      void exporter
        .run("export", { asked: asked.value, seed }, options)
        .then((made) => (result.value = made));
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

function TakeAway({ line, scenario, onClose }: { line: string; scenario: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby="take-away"
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div>
        <header>
          <h2 id="take-away">Take the result away</h2>
          <button onClick={close}>Close</button>
        </header>
        <Results onStop={close} />
        <h3>The question, for the command</h3>
        <pre>{line}</pre>
        <div class="buttons">
          <Copy text={line} label="Copy the line" />
          <Downloads texts={[[SCENARIO, scenario], ...Object.entries(files.value)]} />
        </div>
      </div>
    </dialog>
  );
}

export function Share() {
  const isOpen = useSignal(false);
  const written = examined.value?.written;
  if (!written) return null;
  return (
    <div class="buttons share">
      {written.isLinkWhole ? (
        written.link && <Copy text={new URL(written.link, location.href).href} label="Copy link" isPrimary />
      ) : (
        <p class="hint">This is too large for a link. Share run.json instead.</p>
      )}
      <button disabled={problems.value.length > 0} onClick={() => (isOpen.value = true)}>
        Take away…
      </button>
      {isOpen.value && (
        <TakeAway line={written.line} scenario={written.scenario} onClose={() => (isOpen.value = false)} />
      )}
    </div>
  );
}
