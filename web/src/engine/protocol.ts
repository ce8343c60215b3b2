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
terms: string, cues: Cues, };

export type Asked = { link: string,
/**
 * A link with no seed is nobody's answer yet, so it is asked with the visitor's rules and hero.
 */
rules: Rules, hero: { [key in string]: string }, } | { fields: Array<Field>, files: { [key in string]: string },
/**
 * The scenario that the fields came from, whose comments and layout are kept.
 */
base?: string, } | { scenario: string, files: { [key in string]: string }, };

export type Card = {
/**
 * Each that is known, as a person would type it.
 */
fields: { [key in string]: string },
/**
 * What only the paste showed.
 */
notes: Array<string>, warnings: Array<string>, };

export type Catalogue = { version: string, starters: Array<Offer>, topics: Array<Topic>, keys: Array<KeyTerms>, heroFields: Array<HeroField>, mostBytesInFile: number, };

export type Choice = { name: string, short: string, };

export type Cues = {
/**
 * The answer in a line.
 */
headline: string,
/**
 * Where the answer is one item out of several, the likeliest with their chances.
 */
rivals: Array<string>,
/**
 * The parameters whose defaults move the leading figure most.
 */
deciding: Array<string>,
/**
 * The outcomes that a log can hold.
 */
logHeadings: Array<string>,
/**
 * A log that could have come from this question.
 */
logExample: string, };

export type Domain = { "kind": "number", low: number, high: number, } | { "kind": "truth" } | { "kind": "name", names: Array<string>, } | { "kind": "list", choices: Array<Choice>, };

export type Dropped = {
/**
 * Each under its name, with no folder.
 */
files: { [key in string]: string },
/**
 * The question at hand.
 */
onto?: Asked, rules: Rules, };

export type Examined = { fields: Array<Field>,
/**
 * The parameters and keys whose examples have given way to the hero.
 */
givenWay: Array<string>, files: { [key in string]: string },
/**
 * None if part of the question could not be read, and so would be lost.
 */
written?: Written, form?: Form, own: Own,
/**
 * If its event is gone from the visitor's rules, the question for one that they have now.
 */
successor?: Array<Field>,
/**
 * The files that it carries, and nothing names.
 */
unused: Array<string>, };

export type Field = {
/**
 * A table's entries, and several paths, stand one on each line.
 */
text: string,
/**
 * Whether the text is only an example, and not what anyone asked for.
 */
isExample?: boolean, key: string, param?: string, };

/**
 * A key's field, or one parameter's.
 */
export type FieldName = { key: string, param?: string, };

export type Form = { question: string, notes: string, topic: string, params: Array<Parameter>, games: Array<GameChoice>, outcomes: Array<OutcomeDoc>, items: Array<string>, rule: string, };

export type GameChoice = { name: string, title: string, isChosen: boolean, isVariant: boolean, };

export type GivenHero = { "text": string } | { "fields": { [key in string]: string } };

export type HeroField = { name: string, label: string,
/**
 * Empty unless it takes one of a few texts.
 */
choices: Array<string>, isList: boolean, };

export type KeyTerms = { key: string, meaning: string, example: string, hasEntries: boolean, isFile: boolean, choices: Array<string>, };

/**
 * A question that is ready to ask. Its link has no seed, and so takes the rules and the hero of whoever opens it.
 */
export type Offer = { event: string, question: string,
/**
 * The line for `ask` that would ask it.
 */
line: string, link: string,
/**
 * How it departs from what was searched for.
 */
remarks: Array<string>, };

export type OutcomeDoc = { name: string, doc: string, };

/**
 * What a visitor's rules add.
 */
export type Own = { events: Array<Offer>,
/**
 * Their titles.
 */
games: Array<string>,
/**
 * The games and their bases, as the key `game` takes them.
 */
compared: string, };

export type Parameter = { name: string, label: string, doc: string, domain: Domain, takes: string, default?: string,
/**
 * What the hero gives it.
 */
filled?: string, isProminent: boolean, isHidden: boolean, };

/**
 * `from` and `to` count UTF-16 units, as JavaScript does.
 */
export type Place = { source: string, line: number, from: number, to: number, };

export type Problem = { message: string, help: Array<string>, field?: FieldName, place?: Place, };

export type Refusal = { game: string, reason: string, };

export type Reply<T> = { "ok": T } | { "problems": Array<Problem> };

export type Rules = {
/**
 * The rule files.
 */
paths: Array<string>,
/**
 * Their texts, and those of the files that they name.
 */
files: { [key in string]: string }, };

export type Seeded = { asked: Asked,
/**
 * For a question that has none of its own.
 */
seed: string, };

export type Taken = {
/**
 * None if the files hold only a hero.
 */
asked?: Asked,
/**
 * Whether the files brought a question of their own.
 */
isScenario: boolean,
/**
 * The text of a paste or a hero file. It is never among a question's files.
 */
hero?: string, };

export type Task = { "catalogue": null } | { "own": Rules } | { "search": { words: string, rules: Rules, hero: { [key in string]: string }, } } | { "hero": GivenHero } | { "list": string } | { "decode": string } | { "take": Dropped } | { "examine": Seeded } | { "check": Seeded } | { "compare": { question: Seeded, games: Array<string>, } } | { "preview": Seeded } | { "answer": Seeded } | { "export": Seeded };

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
