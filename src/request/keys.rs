//! The keys of a request. Files, flags, links and the schema all take them from this one table.

use crate::text::names::fold;

/// In the order in which a request is written, which is that of [`TERMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Title,
    Event,
    Expr,
    Rules,
    Game,
    Hero,
    Params,
    Cases,
    Outcomes,
    Aim,
    Given,
    Repeat,
    Until,
    MaxTries,
    Only,
    Quantiles,
    Claims,
    Observed,
    Tally,
    Baseline,
    Pivot,
    Where,
    Rank,
    Top,
    Labels,
    Precision,
    Trials,
    Seed,
    Method,
    Raw,
}

/// What a key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    One,
    /// One value or several.
    List,
    Path,
    Paths,
    /// A value for each of some names.
    Table,
    /// One value or several for each of some names.
    TableOfLists,
    /// A table, or one value whose name goes without saying.
    OneOrTable,
}

struct Terms {
    key: Key,
    name: &'static str,
    /// Its name on the command line and in a link, where a table takes one entry at a time.
    word: &'static str,
    shape: Shape,
    /// What stands for its value in help.
    placeholder: &'static str,
    meaning: &'static str,
    /// A value as it would be typed after the flag.
    example: &'static str,
}

const fn terms(key: Key, shape: Shape, texts: [&'static str; 5]) -> Terms {
    let [name, word, placeholder, meaning, example] = texts;
    Terms { key, name, word, shape, placeholder, meaning, example }
}

#[rustfmt::skip]
const TERMS: &[Terms] = &[
    terms(Key::Title, Shape::One, ["title", "title", "TEXT",
        "A heading for the results", ""]),
    terms(Key::Event, Shape::One, ["event", "event", "EVENT",
        "The event to play; `luckstone list` shows them all", ""]),
    terms(Key::Expr, Shape::One, ["expr", "expr", "EXPRESSION",
        "An expression in place of an event. Its free names are parameters, and its outcome is `value`", ""]),
    terms(Key::Rules, Shape::Paths, ["rules", "rules", "FILE",
        "Your own rule files", ""]),
    terms(Key::Game, Shape::List, ["game", "game", "GAME",
        "One game or several; `luckstone list games` shows them all", "3.6,5.0"]),
    terms(Key::Hero, Shape::OneOrTable, ["hero", "hero", "FILE",
        "Your hero, as a paste of the game's screens or a hero file, to fill what the question leaves out", ""]),
    terms(Key::Params, Shape::TableOfLists, ["params", "param", "NAME=VALUE",
        "For each parameter a value, a list, \"a..b\", \"a..b step n\" or \"*\"", "luck=5"]),
    terms(Key::Cases, Shape::Path, ["cases", "cases", "FILE",
        "A CSV file with a column for each parameter and a row for each point", ""]),
    terms(Key::Outcomes, Shape::Table, ["outcomes", "outcome", "NAME=EXPRESSION",
        "Further outcomes, worked out from the event's outcomes and parameters", "\"high=value > 4\""]),
    terms(Key::Aim, Shape::One, ["aim", "aim", "AIM",
        "What the choices of a rule are to strive for, in place of its own aim: highest or lowest, and an outcome", "\"lowest turns\""]),
    terms(Key::Given, Shape::One, ["given", "given", "CONDITION",
        "Keep only the plays in which this condition holds", "\"value > 2\""]),
    terms(Key::Repeat, Shape::One, ["repeat", "repeat", "N",
        "Play the event this many times, and add up each outcome", ""]),
    terms(Key::Until, Shape::One, ["until", "until", "CONDITION",
        "Play the event until this condition holds, and count the tries", "\"value == 6\""]),
    terms(Key::MaxTries, Shape::One, ["max_tries", "max-tries", "N",
        "The number of tries after which `until` gives up. It adds the outcome `succeeded`", ""]),
    terms(Key::Only, Shape::List, ["only", "only", "OUTCOME",
        "The outcomes to report", "resisted,damage"]),
    terms(Key::Quantiles, Shape::List, ["quantiles", "quantiles", "PERCENT",
        "Further levels at which to give the quantile and the tries needed", "90,99"]),
    terms(Key::Claims, Shape::Table, ["claims", "claim", "OUTCOME=CLAIM",
        "Someone's figure or formula to check, for an outcome's mean or, as OUTCOME.p90, for another figure", "resisted=7.5%"]),
    terms(Key::Observed, Shape::Path, ["observed", "observed", "FILE",
        "A CSV file of real play, to test against the rule", ""]),
    terms(Key::Tally, Shape::OneOrTable, ["tally", "tally", "OUTCOME=SEEN",
        "What you saw in play, to test against the rule with no file", "\"resisted=17 of 20\""]),
    terms(Key::Baseline, Shape::OneOrTable, ["baseline", "baseline", "NAME=VALUE",
        "The game or swept value that every other point is compared with", "game=3.6"]),
    terms(Key::Pivot, Shape::TableOfLists, ["pivot", "pivot", "KEY=VALUE",
        "The rows, columns and figure of a grid", "rows=xl --pivot columns=casts"]),
    terms(Key::Where, Shape::One, ["where", "where", "CONDITION",
        "Show only the rows whose figures and parameters meet this condition", "\"chance > 1%\""]),
    terms(Key::Rank, Shape::One, ["rank", "rank", "OUTCOME",
        "Order the rows that people read by an outcome, the highest first unless \"lowest\" stands before it", "\"lowest swings\""]),
    terms(Key::Top, Shape::One, ["top", "top", "N",
        "Show only this many rows of the ranking", "10"]),
    terms(Key::Labels, Shape::Table, ["labels", "label", "NAME=TEXT",
        "Your own heading for a parameter, an outcome or a game", "\"xl=Experience level\""]),
    terms(Key::Precision, Shape::OneOrTable, ["precision", "precision", "OUTCOME=WIDTH",
        "Simulate until an outcome's mean is known this closely", "resisted=0.001"]),
    terms(Key::Trials, Shape::One, ["trials", "trials", "N",
        "How many trials to simulate at each point", "1e6"]),
    terms(Key::Seed, Shape::One, ["seed", "seed", "N",
        "The seed; by default a fresh one", ""]),
    terms(Key::Method, Shape::One, ["method", "method", "METHOD",
        "Which engines run: both, simulate or exact", ""]),
    terms(Key::Raw, Shape::One, ["raw", "raw", "BOOLEAN",
        "Whether to list every trial", ""]),
];

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        TERMS.iter().map(|terms| terms.key)
    }

    /// The key of this folded name in a scenario file.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name() == name)
    }

    /// The key that a flag or a word names, in either of its spellings.
    pub fn called(word: &str) -> Option<Self> {
        let word = fold(word);
        Self::all().find(|key| key.name() == word || key.word() == word)
    }

    fn terms(self) -> &'static Terms {
        &TERMS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.terms().name
    }

    pub fn word(self) -> &'static str {
        self.terms().word
    }

    pub fn shape(self) -> Shape {
        self.terms().shape
    }

    pub fn has_entries(self) -> bool {
        matches!(self.shape(), Shape::Table | Shape::TableOfLists | Shape::OneOrTable)
    }

    pub fn names_files(self) -> bool {
        matches!(self.shape(), Shape::Path | Shape::Paths)
    }

    pub fn placeholder(self) -> &'static str {
        self.terms().placeholder
    }

    pub fn meaning(self) -> &'static str {
        self.terms().meaning
    }

    /// The flag with a value, as someone would type it.
    pub fn example(self) -> Option<String> {
        Some(self.terms().example)
            .filter(|example| !example.is_empty())
            .map(|example| format!("--{} {example}", self.word()))
    }
}
