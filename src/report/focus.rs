//! A run's outcomes in the order that a reader wants them.

use indexmap::IndexMap;

use super::declared::asked_for;
use super::subject::{ITEM, Subject, subjects};
use super::{Digest, words};
use crate::scenario::{MainOutcome, Repetition, Scenario};
use crate::text::names::{fold, same};

/// With no more outcomes than this and none singled out, each is told in full.
const FEW: usize = 2;

/// Items, or the words of one outcome, the likeliest first.
pub struct List<'d> {
    pub heading: String,
    pub members: Vec<Subject<'d>>,
}

impl List<'_> {
    pub fn title(&self) -> String {
        format!("The chance of each {}", self.heading.to_lowercase())
    }
}

pub struct Focus<'d> {
    /// What the user came for. It is empty where that is a list, or all the outcomes alike.
    pub leads: Vec<Subject<'d>>,
    pub lists: Vec<List<'d>>,
    /// What the rule wants told straight after its main outcome.
    pub next: Vec<Subject<'d>>,
    /// The outcome by which points are compared for safety.
    pub danger: Option<Subject<'d>>,
    /// Whether the items are the main outcome, and so rivals for one place.
    pub is_one_item: bool,
    /// The rest, without those that cannot occur.
    pub others: Vec<Subject<'d>>,
    /// The main outcome, where the user asked for its opposite.
    pub converse: Option<Subject<'d>>,
}

impl<'d> Focus<'d> {
    pub fn of(scenario: &Scenario, digest: &'d Digest) -> Self {
        let (main, asked) = (MainOutcome::of(scenario), asked_for(scenario));
        let mut rest = subjects(scenario, digest, main.as_ref());
        let is_listed = |subject: &Subject| subject.member.is_some();
        // Several items or words that were asked for together are still best read as a list.
        let asked_of_lists = asked.iter().filter(|key| rest.get(*key).is_some_and(is_listed)).count();
        let stays = |subject: &Subject| {
            asked_of_lists > FEW && is_listed(subject) && scenario.ranking.is_none() && !is_judged(subject)
        };
        let leading: Vec<_> =
            asked.iter().filter(|key| rest.get(*key).is_some_and(|it| !stays(it))).collect();
        let mut leads: Vec<_> = leading.into_iter().filter_map(|key| rest.shift_remove(key)).collect();

        let mut converse = None;
        if let Some(main) = &main
            && let Some((key, subject)) = rest.shift_remove_entry(&fold(&main.name()))
        {
            if main.is_negated && asked.contains(&fold(&main.outcome)) {
                converse = Some(subject);
            } else if asked.is_empty() {
                leads.push(subject);
            } else {
                rest.shift_insert(0, key, subject);
            }
        }
        let gives_items = gives_items(scenario) && scenario.only.is_empty();
        let is_one_item =
            gives_items && asked.is_empty() && main.as_ref().is_some_and(|main| main.outcome == ITEM);
        let danger = main.as_ref().and_then(|main| main.danger.as_ref());
        let danger = leads.iter().chain(rest.values()).find(|it| danger == Some(&fold(it.name))).cloned();
        let next = main.iter().filter(|_| asked.is_empty()).flat_map(|main| &main.next);
        let next: Vec<_> = next.filter_map(|key| rest.shift_remove(key)).collect();
        // Where a rule only works out some figures, a 0 is as much of an answer as any other.
        let is_a_formula = !digest.has_draws && !gives_items && leads.iter().all(|lead| !lead.is_chance());
        let is_telling = |subject: &Subject| subject.can_occur() || is_a_formula && !is_listed(subject);
        if rest.values().any(is_telling) || !leads.is_empty() || gives_items {
            rest.retain(|key, subject| is_telling(subject) || asked.contains(key));
        }
        let (mut listed, mut others): (Vec<_>, Vec<_>) = rest.into_values().partition(is_listed);
        let are_items = listed.iter().all(|subject| subject.is_item);
        if are_items && listed.len() <= FEW && !is_one_item {
            if leads.is_empty() { &mut leads } else { &mut others }.append(&mut listed);
        }
        if leads.is_empty() && listed.is_empty() && !gives_items {
            match others.iter().position(Subject::varies) {
                _ if others.len() <= FEW => leads.append(&mut others),
                Some(first) => leads.push(others.remove(first)),
                None => {}
            }
        }
        // A list is whole, even where one of its members leads.
        let has_a_list = |lead: &&Subject| listed.iter().any(|other| list_of(other) == list_of(lead));
        let also_listed: Vec<_> = leads.iter().filter(has_a_list).cloned().collect();
        let lists =
            lists([also_listed, listed].concat(), main.map(|main| words::heading(scenario, &main.outcome)));
        Self { leads, lists, next, danger, is_one_item, others, converse }
    }

    pub fn named(&self, name: &str) -> Option<&Subject<'d>> {
        self.all().find(|subject| same(subject.name, name))
    }

    pub fn all(&self) -> impl Iterator<Item = &Subject<'d>> {
        let members = self.lists.iter().flat_map(|list| &list.members);
        let members = members.filter(|member| self.leads.iter().all(|lead| lead.name != member.name));
        self.leads.iter().chain(members).chain(&self.next).chain(&self.others)
    }
}

pub fn gives_items(scenario: &Scenario) -> bool {
    let is_until = matches!(scenario.repetition, Repetition::Until { .. });
    !is_until && scenario.sweeps.iter().any(|sweep| sweep.question.signature.gives_items())
}

fn is_judged(subject: &Subject) -> bool {
    subject.summaries().any(|summary| summary.claim.is_some() || summary.fit.is_some())
}

fn list_of<'s>(subject: &'s Subject) -> Option<&'s str> {
    subject.member.as_ref().map(|member| member.list.as_str())
}

/// The list with the heading `first` comes first, and the items last.
fn lists(mut members: Vec<Subject>, first: Option<String>) -> Vec<List> {
    // The bits of a positive number sort as it does.
    members.sort_by_cached_key(|member| std::cmp::Reverse(member.greatest_chance().to_bits()));
    let mut lists: IndexMap<String, Vec<Subject>> = IndexMap::new();
    for member in members {
        let heading = list_of(&member).unwrap_or_default().to_owned();
        lists.entry(heading).or_default().push(member.into_row());
    }
    lists.sort_by_key(|heading, members| (first.as_ref() != Some(heading), members[0].is_item));
    lists.into_iter().map(|(heading, members)| List { heading, members }).collect()
}
