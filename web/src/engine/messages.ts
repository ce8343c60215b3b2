/** What the page and its workers say to each other. `protocol.ts` has the engine's own types. */

import type {
  Answer,
  Card,
  Catalogue,
  Examined,
  Offer,
  Own,
  Problem,
  Refusal,
  Reply,
  Taken,
  Task,
} from "./protocol";

export type Files = Record<string, string>;

/** What the engine answers to each task. */
export interface Replies {
  catalogue: Catalogue;
  own: Own;
  search: Offer[];
  hero: Card;
  list: string;
  decode: string;
  take: Taken;
  examine: Examined;
  check: null;
  compare: Refusal[];
  preview: string;
  answer: Answer;
  export: Files;
}

export type Given<T extends keyof Replies> = Extract<Task, Record<T, unknown>>[T];

export interface ToWorker {
  module: WebAssembly.Module;
  task: object;
  bytes: Uint8Array | undefined;
}

export type FromWorker =
  | { progress: number }
  /** A worker that is spent has crashed, or holds much memory that it cannot give back. */
  | { result: Reply<unknown>; isSpent: boolean };

/** The name under which problems are placed in a scenario's text. */
export const SCENARIO = "ask.toml";

export function failure(message: string, ...help: string[]): { problems: Problem[] } {
  return { problems: [{ message, help }] };
}
