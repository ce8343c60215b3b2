/** The question at hand, and all that follows from it. Every change comes through `show`. */

import { batch, computed, signal } from "@preact/signals";
import { previewer, reader, runner } from "../engine/engine";
import { SCENARIO } from "../engine/messages";
import type { Answer, Asked, Catalogue, Examined, Problem, Reply, Seeded } from "../engine/protocol";
import * as history from "./history";
import { opened } from "./kept";

/** `preview` is a first figure, from a short simulation. */
export type Work = { is: "done" } | { is: "stopped" } | { is: "running"; share?: number; preview?: string };

/** An answer that takes longer than this gets a first figure. */
const PREVIEW_MS = 300;

interface Findings extends Examined {
  /** Whether the question has no form now, though `form` may hold the last that it had. */
  isFormless: boolean;
  /** The engine gave up on the question, and only what the page knew is left. */
  refusal?: Problem[];
}

export const catalogue = signal<Reply<Catalogue>>();
export const query = signal("");
export const asked = signal<Asked>();
export const examined = signal<Findings>();
/** The latest answer. It is out of date while there are problems or work is running. */
export const answer = signal<Answer>();
export const problems = signal<Problem[]>([]);
export const work = signal<Work>({ is: "done" });
/** Counts the times that the visitor has arrived somewhere, as against changing a question. */
export const visits = signal(0);
/** "question", "rule", or the name of a file. */
export const tab = signal("question");
/** How the question departs from what was searched for, until it is changed. */
export const remarks = signal<string[]>([]);
/** Why the last files that were opened or dropped were refused. */
export const fileProblems = signal<Problem[]>([]);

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

let seed = freshSeed();
let examining = new AbortController();
let running = new AbortController();

/** A question with the seed that it takes if it has none of its own. */
export function seeded(question: Asked): Seeded {
  return { asked: question, seed };
}

async function examine(question: Asked) {
  const result = await reader.run("examine", seeded(question), { signal: examining.signal });
  if (!result) return;
  const own = { events: [], games: [], compared: "" };
  const found: Omit<Findings, "isFormless"> =
    "ok" in result
      ? result.ok
      : { fields: fields.value, files: files.value, own, unused: [], givenWay: [], refusal: result.problems };
  if (found.successor && "fields" in question) {
    const next = { ...question, fields: found.successor };
    history.rewrite(seeded(next));
    problems.value = [];
    show(next);
    return;
  }
  // While an expression, a rule or a scenario is half typed, the form that it last had stays.
  const last = "link" in question ? undefined : examined.value;
  examined.value = {
    ...found,
    form: found.form ?? last?.form,
    fields: found.fields.length > 0 ? found.fields : (last?.fields ?? []),
    isFormless: !found.form,
  };
  history.rewrite(seeded(question), found.written?.link);
}

export async function run() {
  running.abort();
  running = new AbortController();
  if (!asked.value) return;
  work.value = { is: "running" };
  const [question, { signal }] = [seeded(asked.value), running];
  const tell = (news: { share: number } | { preview: string }) => {
    if (work.value.is === "running") work.value = { ...work.value, ...news };
  };
  setTimeout(() => {
    void previewer.run("preview", question, { signal }).then((first) => {
      if (first && "ok" in first && first.ok) tell({ preview: first.ok });
    });
  }, PREVIEW_MS);
  const result = await runner.run("answer", question, { signal, onProgress: (share) => tell({ share }) });
  if (!result) return;
  running.abort();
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
  remarks.value = [];
  void run();
  if (question) void examine(question);
}

function subject(question: Asked | undefined) {
  if (!question || "scenario" in question) return undefined;
  if ("link" in question) return /[#&]event=([^&]*)/.exec(question.link)?.[1];
  return question.fields.find((field) => field.key === "event")?.text;
}

/** The entry that the browser is at, or failing that its address. */
function here(): history.Entry {
  return history.current() ?? (location.hash.length > 1 ? { asked: opened(location.hash) } : {});
}

function arrive(entry: history.Entry) {
  batch(() => {
    // A step back or forward within one event keeps the page in place.
    if (subject(entry.asked) === undefined || subject(entry.asked) !== subject(asked.value)) {
      examined.value = answer.value = undefined;
      visits.value += 1;
      tab.value = entry.asked && "scenario" in entry.asked ? SCENARIO : "question";
    }
    problems.value = fileProblems.value = [];
    seed = entry.seed ?? freshSeed();
    query.value = entry.query ?? "";
    show(entry.asked);
  });
}

/** Goes to another question, or without one to the first page. */
export function visit(question?: Asked, said: string[] = []) {
  const entry = question ? { asked: question, seed: freshSeed() } : {};
  history.push(entry, question ? undefined : "");
  arrive(entry);
  remarks.value = said;
}

/** Changes the question at hand, by the control of this name. */
export function change(question: Asked, control: string) {
  history.recordChange(seeded(question), control);
  show(question);
}

export function search(words: string) {
  query.value = words;
  history.rewrite({ query: words });
}

export async function start() {
  history.onTravel(() => arrive(here()));
  arrive(here());
  catalogue.value = await reader.run("catalogue", null);
  // The first question should not wait for a worker to start and read the rules.
  if (!asked.value) await runner.run("catalogue", null);
}
