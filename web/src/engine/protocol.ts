// Made from the types in src/web by `cargo test --lib protocol`.

/**
 * The texts are HTML from the report's templates, which escape all that users wrote.
 */
export type Answer = { notices: Array<string>,
/**
 * The question, the findings, the leading sentences, and how the figures were found.
 */
lead: string, pivot: string, charts: string, tables: string,
/**
 * The notes, the defaults, and what is held fixed.
 */
terms: string, };

export type Asked = { link: string, } | { fields: Array<Field>, files: { [key in string]: string }, } | { scenario: string, files: { [key in string]: string }, };

export type Catalogue = { version: string, starters: Array<Offer>, topics: Array<Topic>, keys: Array<KeyTerms>, mostBytesInFile: number, };

export type Domain = { "kind": "number", low: number, high: number, } | { "kind": "truth" } | { "kind": "name", names: Array<string>, };

export type Examined = { fields: Array<Field>, files: { [key in string]: string },
/**
 * None if part of the question could not be read, and so would be lost.
 */
written?: Written, form?: Form,
/**
 * The events in the visitor's own rules.
 */
ownEvents: Array<Offer>, };

export type Field = {
/**
 * A table's entries, and several paths, stand one on each line.
 */
text: string, key: string, param?: string, };

/**
 * A key's field, or one parameter's.
 */
export type FieldName = { key: string, param?: string, };

export type Form = { question: string, notes: string, topic: string, params: Array<Parameter>, games: Array<GameChoice>, outcomes: Array<OutcomeDoc>, items: Array<string>, rule: string, };

export type GameChoice = { name: string, title: string, isChosen: boolean, isVariant: boolean, };

export type KeyTerms = { key: string, meaning: string, example: string, hasEntries: boolean, isFile: boolean, choices: Array<string>, };

/**
 * A question that is ready to ask.
 */
export type Offer = { event: string, question: string,
/**
 * The line for `ask` that would ask it.
 */
line: string, link: string, };

export type OutcomeDoc = { name: string, doc: string, };

export type Parameter = { name: string, doc: string, domain: Domain, takes: string, default?: string, isProminent: boolean, };

/**
 * `from` and `to` count UTF-16 units, as JavaScript does.
 */
export type Place = { source: string, line: number, from: number, to: number, };

export type Problem = { message: string, help: Array<string>, field?: FieldName, place?: Place, };

export type Reply<T> = { "ok": T } | { "problems": Array<Problem> };

export type Seeded = { asked: Asked,
/**
 * For a question that has none of its own.
 */
seed: string, };

export type Task = { "catalogue": null } | { "search": string } | { "decode": string } | { "examine": Seeded } | { "answer": Seeded } | { "export": Seeded };

export type Topic = { name: string, events: Array<Offer>, };

export type Written = {
/**
 * None while it is not known what the link should hold.
 */
link?: string,
/**
 * Whether the link had room for the files.
 */
isLinkWhole: boolean, line: string, scenario: string, };
