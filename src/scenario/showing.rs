//! What a scenario and its rule say about the answer that people read. None of it changes the CSVs.

use super::experiment::Experiment;
use super::headings;
use crate::diagnostic::Result;
use crate::games::catalogue::about;
use crate::request::Item;
use crate::text::names::{Name, advise, fold, same};

/// The outcome that a rule names as the one that people come for.
#[derive(Clone, Debug)]
pub struct MainOutcome {
    /// As the rule declares it.
    pub outcome: String,
    /// Whether they come for the chance that it is 0.
    pub is_negated: bool,
    pub wording: String,
    /// The keys of the outcomes that are told straight after it.
    pub next: Vec<String>,
    /// The key of the outcome that is least likely at the safest point.
    pub danger: Option<String>,
}

impl MainOutcome {
    pub fn of(experiment: &Experiment) -> Option<Self> {
        let mut all = experiment.sweeps.iter().map(|sweep| about(&sweep.question.signature));
        let mut about = all.find(|about| !about.main_outcome.is_empty()).unwrap_or_default();
        // The scenario's aim leads, and the rule's does if nothing else is to.
        if about.main_outcome.is_empty() || experiment.sweeps[0].question.extras.aim.is_some() {
            about.main_outcome.clone_from(&experiment.aim()?.outcome.text);
        }
        let said = about.main_outcome.trim_end_matches('.');
        let (name, wording) = said.split_once(',').unwrap_or((said, ""));
        let keys = |names: &str| {
            let keys = names.trim_end_matches('.').split(',').map(fold);
            keys.filter(|key| !key.is_empty()).collect::<Vec<_>>()
        };
        Some(Self {
            outcome: name.trim_start_matches('!').trim().to_owned(),
            is_negated: name.starts_with('!'),
            wording: wording.trim().to_owned(),
            next: keys(&about.next_outcomes),
            danger: keys(&about.danger).pop(),
        })
    }

    /// The outcome's name, after a `!` if it is negated.
    pub fn name(&self) -> String {
        format!("{}{}", if self.is_negated { "!" } else { "" }, self.outcome)
    }
}

/// `rank` and `top`.
#[derive(Debug, Default)]
pub struct Ranking {
    /// None for the outcome that leads the answer.
    pub outcome: Option<Name>,
    pub is_lowest_first: bool,
    pub top: Option<usize>,
}

impl Ranking {
    /// Reads "swings", "lowest swings" or "lowest".
    pub(super) fn read(item: &Item, experiment: &Experiment) -> Result<Self> {
        let text = item.text()?;
        let outcome = |text: &str| experiment.outcome(&Name::new(text.trim(), item.span.clone()));
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (is_lowest_first, rest) = match (outcome(text), fold(first).as_str()) {
            (Ok(_), _) => (false, text),
            (_, "highest" | "most") => (false, rest),
            (_, "lowest" | "least" | "fewest") => (true, rest),
            (Err(error), _) => {
                return Err(error.help("name an outcome, after \"lowest\" if the lowest should come first"));
            }
        };
        let outcome = (!rest.is_empty()).then(|| outcome(rest)).transpose()?;
        Ok(Self { outcome, is_lowest_first, top: None })
    }
}

/// The headings of tables that are neither a parameter nor an outcome.
const STANDING: [&str; 13] = [
    headings::GAME,
    headings::OUTCOME,
    "item",
    "value",
    "chance",
    "mean",
    "median",
    "fraction",
    "odds",
    "difference",
    "mean number",
    "any at all",
    "at least once",
];

/// `[labels]`: the user's own headings, each under its folded name.
#[derive(Debug, Default)]
pub struct Labels(Vec<(String, String)>);

impl Labels {
    pub(super) fn read(item: &Item, experiment: &Experiment) -> Result<Self> {
        let params = experiment.columns.iter().map(|column| column.name.text.as_str());
        let declared = experiment.sweeps.iter().flat_map(|sweep| &sweep.question.signature.outcomes);
        let worded = declared.filter_map(|outcome| Some(outcome.word.as_ref()?.outcome.text.as_str()));
        let known: Vec<&str> =
            params.chain(experiment.all_outcomes()).chain(worded).chain(STANDING).collect();
        let label = |(name, text): &(Name, Item)| {
            let is_run = |game: &str| experiment.sweeps.iter().any(|sweep| sweep.game.name() == game);
            let key = match experiment.games.find(&name.text).ok().filter(|game| is_run(game.name())) {
                _ if known.iter().any(|known| same(known, &name.text)) => name.key.clone(),
                Some(game) => fold(game.name()),
                None => {
                    let error =
                        name.span.error(format!("there is nothing called \"{}\" to label", name.text));
                    let advice = advise(&name.text, &known);
                    return Err(error.help(advice.unwrap_or("name a parameter, an outcome or a game".into())));
                }
            };
            Ok((key, text.text()?.to_owned()))
        };
        item.table()?.iter().map(label).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, name: &str) -> Option<&str> {
        let key = (!self.0.is_empty()).then(|| fold(name))?;
        self.0.iter().find(|label| label.0 == key).map(|label| label.1.as_str())
    }
}
