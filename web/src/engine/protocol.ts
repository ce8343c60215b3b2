/** What the page and the engine say to each other. `src/web/` has the same shapes in Rust. */

/** One thing that is typed: the value of a key, or with `param` that of a parameter. */
export interface Field {
  key: string;
  param?: string;
  text: string;
}

export type Files = Record<string, string>;

/** A question in the form in which the visitor last gave it. */
export type Asked = { link: string } | { fields: Field[]; files: Files } | { scenario: string; files: Files };

export interface Problem {
  message: string;
  help: string[];
  field?: Omit<Field, "text">;
  /** A stretch of a file, of the scenario or of a field's text, which is named for its key. */
  place?: { source: string; line: number; from: number; to: number };
}

export interface Offer {
  event: string;
  question: string;
  /** The question in the words of `ask`. */
  line: string;
  link: string;
}

export interface KeyTerms {
  key: string;
  meaning: string;
  example: string;
  hasEntries: boolean;
  isFile: boolean;
  choices: string[];
}

export interface Catalogue {
  version: string;
  starters: Offer[];
  topics: { name: string; events: Offer[] }[];
  keys: KeyTerms[];
  mostBytesInFile: number;
}

export type Domain =
  { kind: "number"; low: number; high: number } | { kind: "truth" } | { kind: "name"; names: string[] };

export interface Parameter {
  name: string;
  doc: string;
  domain: Domain;
  takes: string;
  default?: string;
  isProminent: boolean;
}

export interface Game {
  name: string;
  title: string;
  isChosen: boolean;
  isVariant: boolean;
}

export interface Form {
  question: string;
  notes: string;
  topic: string;
  params: Parameter[];
  games: Game[];
  outcomes: { name: string; doc: string }[];
  items: string[];
  rule: string;
}

/** A question in each of its forms, with what the page needs to lay out its fields. */
export interface Examined {
  fields: Field[];
  files: Files;
  /** Missing if part of the question could not be read. */
  written?: { link?: string; isLinkWhole: boolean; line: string; scenario: string };
  form?: Form;
  ownEvents: Offer[];
}

/** The texts are HTML from the report's templates, which escape all that users wrote. */
export interface Answer {
  lead: string;
  pivot: string;
  charts: string;
  tables: string;
  terms: string;
  notices: string[];
}

/** The seed is for a question that has none of its own. */
interface Seeded {
  asked: Asked;
  seed: string;
}

export interface Tasks {
  catalogue: { given: null; reply: Catalogue };
  search: { given: string; reply: Offer[] };
  /** The bytes of the named file go with it. */
  decode: { given: string; reply: string };
  examine: { given: Seeded; reply: Examined };
  answer: { given: Seeded; reply: Answer };
  export: { given: Seeded; reply: Files };
}

export type Result<T> = { ok: T } | { problems: Problem[] };

export interface ToWorker {
  module: WebAssembly.Module;
  task: object;
  bytes: Uint8Array | undefined;
}

export type FromWorker =
  | { progress: number }
  /** A worker that is spent has crashed, or holds much memory that it cannot give back. */
  | { result: Result<unknown>; isSpent: boolean };

/** The name under which problems are placed in a scenario's text. */
export const SCENARIO = "ask.toml";

export function failure(message: string, ...help: string[]): { problems: Problem[] } {
  return { problems: [{ message, help }] };
}
