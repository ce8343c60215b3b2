//! The sentences that an answer opens with, at a lone point.

use crate::report::amount::Amount;
use crate::report::focus::gives_items;
use crate::report::subject::{Measure, Subject};
use crate::report::table::{Entry, View, alone};
use crate::report::words;
use crate::scenario::{Figure, Level, Repetition};
use crate::study::{OutcomeResult, PointResult, Summary};
use crate::text::names::listed;

/// The members of a list that are named when they tie for its head.
const MOST_RIVALS: usize = 4;

/// Reads as "{subject}: {figure}{aside}." and then its further sentences.
#[derive(Default)]
pub struct Lead<'l> {
    pub subject: String,
    pub figure: String,
    pub aside: String,
    pub sentences: Vec<String>,
    /// The outcome, if its distribution is worth drawing.
    pub spread: Option<&'l OutcomeResult>,
}

impl Lead<'_> {
    pub(super) fn new(subject: &Subject, figure: String, aside: String) -> Self {
        Self { subject: subject.wording.clone(), figure, aside, ..Self::default() }
    }

    pub fn headline(&self) -> String {
        format!("{}: {}{}.", self.subject, self.figure, self.aside)
    }
}

/// The likeliest member of the list that leads the answer, or that there are no items.
pub(super) fn of_list<'l>(view: &View) -> Option<Lead<'l>> {
    let Some(list) = view.focus.lists.first() else {
        let is_empty_handed =
            gives_items(view.scenario) && view.scenario.only.is_empty() && view.digest.is_whole();
        let sentences = view.digest.points.first().and_then(reason).into_iter().collect();
        let none = Lead { subject: "Items".into(), figure: "none".into(), sentences, ..Lead::default() };
        return (is_empty_handed && view.digest.has_figures()).then_some(none);
    };
    let ([point], [first, ..]) = (&view.digest.points[..], &list.members[..]) else { return None };
    let chance = |subject| Entry { subject, point }.first_figure();
    let best = chance(first);
    let least = best.number? - 2.0 * best.margin.unwrap_or(0.0) - 1e-9;
    let rivals = list.members.iter().take_while(|member| chance(member).or_zero() >= least);
    let rivals: Vec<_> = rivals.map(|rival| &rival.heading).collect();
    let noun = words::uncapitalised(&list.heading);
    let is_sure = view.focus.is_one_item && best.uncertain().is_none() && best.words.is_none();
    let (subject, aside) = match rivals.len() {
        _ if first.plays.is_some() => return None,
        1 if is_sure => (format!("The only {noun} that fits"), String::new()),
        1 => (format!("The likeliest {noun}"), format!(" ({})", alone(&best))),
        _ if view.focus.is_one_item => {
            (format!("The likeliest {noun}s"), format!(" ({} each)", alone(&best)))
        }
        _ => return None,
    };
    let figure =
        if rivals.len() <= MOST_RIVALS { listed(rivals) } else { format!("{} of them", rivals.len()) };
    Some(Lead { subject, figure, aside, ..Lead::default() })
}

pub(super) fn at_point<'l>(view: &View, subject: &Subject<'l>, point: &PointResult) -> Option<Lead<'l>> {
    let outcome = subject.at(point)?;
    let (summary, entry) = (&outcome.summary, Entry { subject, point });
    let mut lead = match subject.measure {
        Measure::Chance => of_chance(view, entry, summary)?,
        Measure::Count | Measure::Tries => of_count(view, entry, summary)?,
    };
    let counted = view.scenario.counted();
    if !counted.is_empty()
        && !counted.contains(&subject.name)
        && !view.scenario.sweeps[0].question.is_total(subject.name)
    {
        lead.subject += ", on the last try";
    }

    lead.spread = Some(outcome).filter(|_| !subject.is_share() && outcome.values() > 1);
    if !subject.gloss.is_empty() && (subject.has_void_zero || !subject.is_main) {
        lead.sentences.insert(0, subject.gloss.clone());
    }
    lead.sentences.splice(..0, why_not(entry));
    lead.sentences.extend(subject.without_zeros(point));
    lead.sentences.extend(words::claim_in_full(summary, subject.is_share()));
    lead.sentences.extend(summary.fit.as_ref().map(words::fit_in_full));
    Some(lead)
}

/// The rule's reason, where its main outcome never comes.
pub(super) fn why_not(Entry { subject, point }: Entry) -> Option<String> {
    let summary = &subject.at(point).filter(|_| subject.is_main)?.summary;
    reason(point).filter(|_| words::is_never(summary))
}

fn reason(point: &PointResult) -> Option<String> {
    point.remarks.why_not.as_ref().map(|reason| format!("That is because {}", words::with_stop(reason)))
}

/// The chance of being other than 0, and what is said after it.
fn chance(entry: Entry) -> Option<(String, String)> {
    let amount = entry.amount(Figure::Chance);
    let (odds, mut aside) = (amount.odds?, String::new());
    if amount.uncertain().is_some() {
        let (beside, most, one_in) = match amount.margin {
            Some(margin) => {
                (Some(words::margin(margin, true)), 0.1, format!("about {}", words::one_in(odds, Some(0))))
            }
            None => (words::fraction(odds.hit), 0.5, words::one_in(odds, None)),
        };
        aside.extend(beside.map(|beside| format!(" ({beside})")));
        aside.extend((odds.hit <= most).then(|| format!(", or {one_in}")));
    }
    Some((amount.words.as_deref().map_or_else(|| alone(&amount), str::to_owned), aside))
}

fn of_chance<'l>(view: &View, entry: Entry, summary: &Summary) -> Option<Lead<'l>> {
    let (figure, aside) = chance(entry)?;
    let mut lead = Lead::new(entry.subject, figure, aside);
    if !summary.is_yes_or_no {
        let mean = words::figure(summary.best_mean()?);
        lead.sentences.push(format!("That is the chance of any at all; the mean number is {mean}."));
    }
    if entry.amount(Figure::Chance).uncertain().is_some() {
        lead.sentences.extend(tries(view, entry, |level| entry.amount(Figure::Tries(level))));
    }
    Some(lead)
}

fn of_count<'l>(view: &View, entry: Entry, summary: &Summary) -> Option<Lead<'l>> {
    let (mean, subject) = (summary.best_mean().map(|_| alone(&entry.amount(Figure::Mean)))?, entry.subject);
    if summary.sd == Some(0.0) {
        let figure = match summary.trials.filter(|_| !summary.is_exact()) {
            _ if !entry.point.has_draws => mean,
            Some(trials) => format!("{mean} in all {}", words::counted(trials, "trial", "trials")),
            None if words::is_cut(summary) => format!("almost always {mean}"),
            None => format!("always {mean}"),
        };
        return Some(Lead::new(subject, figure, String::new()));
    }
    let margin = entry.amount(Figure::Mean).margin.filter(|&margin| margin > 0.0);
    let margin = margin.map(|margin| format!(" ({})", words::margin(margin, false))).unwrap_or_default();
    let mut lead = Lead::new(subject, mean, format!("{margin} on average"));
    let quantile = |level| entry.amount(Figure::Quantile(level));
    if subject.measure == Measure::Tries
        && matches!(view.scenario.repetition, Repetition::Until { max_tries: None })
    {
        lead.sentences.extend(tries(view, entry, quantile));
        return Some(lead);
    }
    if let Some(plays) = subject.plays.map(|times| words::counted(times, "play", "plays")) {
        let span =
            if subject.is_truth { format!("times in {plays}") } else { format!("in all over {plays}") };
        lead.aside = format!("{margin} {span}, on average");
    }
    let is_repeated = subject.plays.is_some();
    if (is_repeated || subject.member.is_some()) && summary.odds.is_some_and(|odds| odds.miss > 0.0) {
        let (figure, aside) = chance(entry)?;
        let once = if is_repeated { "once" } else { "one" };
        lead.sentences.push(format!("The chance of at least {once} is {figure}{aside}."));
    }
    let levels = words::levels(view.scenario).into_iter().filter_map(|level| {
        let amount = quantile(level);
        let value = amount.number.map(|_| alone(&amount))?;
        Some(match level == Level::MEDIAN {
            true => format!("the median is {value}"),
            false => format!("{level}% of the time it is at most {value}"),
        })
    });
    // The mean may be exact where the rest is not.
    let source = if summary.exact_mean.is_some() && !summary.is_exact() { "in the trials, " } else { "" };
    let levels = clauses(levels.collect());
    if !levels.is_empty() {
        lead.sentences.push(words::sentence(&format!("{source}{levels}")));
    }
    if summary.min.and(summary.max).is_some() {
        let [least, most] = [Figure::Min, Figure::Max].map(|end| alone(&entry.amount(end)));
        let range = if summary.is_exact() { "It ranges" } else { "The trials ranged" };
        lead.sentences.push(format!("{range} from {least} to {most}."));
    }
    Some(lead)
}

/// "It takes 6 scrolls for a 50% chance, and 26 for 95%."
fn tries(view: &View, entry: Entry, tries: impl Fn(Level) -> Amount) -> Option<String> {
    let ([one, many], levels, mut parts) = (entry.tries()?, words::levels(view.scenario), Vec::new());
    // Where one try is enough at every level, the chance has said so already.
    tries(*levels.last()?).number.filter(|&most| most > 1.0)?;
    for level in levels {
        let count = words::figure(tries(level).number?);
        parts.push(match parts.is_empty() {
            true => format!("{count} {} for a {level}% chance", if count == "1" { one } else { many }),
            false => format!("{count} for {level}%"),
        });
    }
    Some(format!("It takes {}.", clauses(parts)))
}

fn clauses(parts: Vec<String>) -> String {
    match &parts[..] {
        [first @ .., last] if !first.is_empty() => format!("{}, and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}
