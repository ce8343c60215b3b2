/** The question at hand, and all that follows from it. Every change comes through `show`. */

import { batch, computed, signal } from "@preact/signals";
import { reader, runner } from "../engine/engine";
import type { Answer, Asked, Catalogue, Examined, Problem, Reply } from "../engine/protocol";
import * as history from "./history";

export type Work = { is: "done" } | { is: "stopped" } | { is: "running"; share?: number };

export const catalogue = signal<Reply<Catalogue>>();
export const query = signal("");
export const asked = signal<Asked>();
/** With a `refusal`, the engine gave up on the question, and only what the page knew is left. */
export const examined = signal<Examined & { refusal?: Problem[] }>();
/** The latest answer. It is out of date while there are problems or work is running. */
export const answer = signal<Answer>();
export const problems = signal<Problem[]>([]);
export const work = signal<Work>({ is: "done" });
/** Counts the times that the visitor has arrived somewhere, as against changing a question. */
export const visits = signal(0);

export const known = computed(() =>
  catalogue.value && "ok" in catalogue.value ? catalogue.value.ok : undefined,
);

export const fields = computed(() =>
  asked.value && "fields" in asked.value ? asked.value.fields : (examined.value?.fields ?? []),
);

export const files = computed(() =>
  asked.value && "files" in asked.value ? asked.value.files : (examined.value?.files ?? {}),
);

export function freshSeed() {
  return String(Math.floor(Math.random() * 1e6));
}

/** For questions that have no seed of their own. */
export const seed = freshSeed();

let examining = new AbortController();
let running = new AbortController();

async function examine(question: Asked) {
  const result = await reader.run("examine", { asked: question, seed }, { signal: examining.signal });
  if (!result) return;
  const found =
    "ok" in result
      ? result.ok
      : { fields: fields.value, files: files.value, ownEvents: [], refusal: result.problems };
  const form = "link" in question ? undefined : examined.value?.form;
  // While an expression or a rule is half typed, the form that it last had stays.
  examined.value = { ...(form && { form }), ...found };
  if ("ok" in result && result.ok.written?.link) {
    const { link } = result.ok.written;
    history.rewrite({ asked: "link" in question ? { link } : question }, link);
  }
}

export async function run() {
  running.abort();
  running = new AbortController();
  if (!asked.value) return;
  work.value = { is: "running" };
  const onProgress = (share: number) => (work.value = { is: "running", share });
  const result = await runner.run(
    "answer",
    { asked: asked.value, seed },
    { signal: running.signal, onProgress },
  );
  if (!result) return;
  batch(() => {
    work.value = { is: "done" };
    problems.value = "problems" in result ? result.problems : [];
    if ("ok" in result) answer.value = result.ok;
  });
}

export function stop() {
  running.abort();
  batch(() => {
    work.value = { is: "stopped" };
    answer.value = undefined;
    problems.value = [];
  });
}

function show(question: Asked | undefined) {
  examining.abort();
  examining = new AbortController();
  asked.value = question;
  void run();
  if (question) void examine(question);
}

function subject(question: Asked | undefined) {
  if (!question || "scenario" in question) return undefined;
  if ("link" in question) return /[#&]event=([^&]*)/.exec(question.link)?.[1];
  return question.fields.find((field) => field.key === "event")?.text;
}

function arrive(entry: history.Entry) {
  batch(() => {
    // A step back or forward within one event keeps the page in place.
    if (subject(entry.asked) === undefined || subject(entry.asked) !== subject(asked.value)) {
      examined.value = answer.value = undefined;
      visits.value += 1;
    }
    problems.value = [];
    query.value = entry.query ?? "";
    show(entry.asked);
  });
}

/** Goes to another question, or without one to the first page. */
export function visit(question?: Asked) {
  const entry = question ? { asked: question } : {};
  history.push(entry, question ? undefined : "");
  arrive(entry);
}

/** Changes the question at hand, by the control of this name. */
export function change(question: Asked, control: string) {
  history.recordChange({ asked: question }, control);
  show(question);
}

export function search(words: string) {
  query.value = words;
  history.rewrite({ query: words });
}

export async function start() {
  history.onTravel(arrive);
  arrive(history.current());
  catalogue.value = await reader.run("catalogue", null);
  // The first question should not wait for a worker to start and read the rules.
  if (!asked.value) await runner.run("catalogue", null);
}
