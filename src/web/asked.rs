//! A question from the page, in whichever form the visitor last gave it.

use serde::{Deserialize, Serialize};

use super::files::{Texts, nowhere};
use super::rules::Rules;
use super::{amend, hero, standing};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::Limits;
use crate::request::{Field, FieldName, Key, Request};

/// The results have the name that `ask` gives them, so that its CSVs and the page's are the same.
pub const NAME: &str = "ask";
pub const SCENARIO_FILE: &str = "ask.toml";

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Asked {
    Link {
        link: String,
        /// A link with no seed is nobody's answer yet, so it is asked with the visitor's rules and hero.
        rules: Rules,
        #[serde(default)]
        hero: Texts,
    },
    Form {
        fields: Vec<Field>,
        files: Texts,
        /// The scenario that the fields came from, whose comments and layout are kept.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        base: Option<String>,
    },
    File {
        scenario: String,
        files: Texts,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seeded {
    asked: Asked,
    /// For a question that has none of its own.
    seed: String,
}

#[derive(Default)]
pub struct PageQuestion {
    /// What is asked. It carries its files.
    pub request: Request,
    /// What the form holds, which may be more.
    pub fields: Vec<Field>,
    /// The parameters and keys whose examples have given way to the hero.
    pub given_way: Vec<String>,
    /// The scenario as its author last wrote it.
    pub base: Option<String>,
    /// What was wrong with the link that it came in.
    pub damage: Vec<Diagnostic>,
}

impl Asked {
    pub fn read(self, limits: &Limits) -> PageQuestion {
        match self {
            Self::Link { link, rules, hero } => PageQuestion::of_link(&link, &rules, &hero, limits),
            Self::Form { fields, files, base } => {
                let mut question = PageQuestion { base, ..PageQuestion::of_fields(fields, files, limits) };
                standing::leave_out_hidden(&mut question.request, limits);
                question
            }
            Self::File { scenario, files } => {
                let mut request = Request::from_file(&Source::new(SCENARIO_FILE, &scenario));
                request.carry(files);
                PageQuestion {
                    fields: request.to_form(),
                    request,
                    base: Some(scenario),
                    ..PageQuestion::default()
                }
            }
        }
    }
}

impl Seeded {
    pub fn read(self, limits: &Limits) -> PageQuestion {
        let mut question = self.asked.read(limits);
        if question.request.get(Key::Seed).is_none() {
            question.request.set(Key::Seed, &self.seed);
            let name = FieldName::new(Key::Seed, None);
            question.fields.push(Field { name, text: self.seed, is_example: false });
        }
        question
    }
}

impl PageQuestion {
    fn of_link(link: &str, rules: &Rules, hero: &Texts, limits: &Limits) -> Self {
        let mut linked = Request::from_link(link);
        let is_open = linked.get(Key::Seed).is_none() && linked.errors().is_empty();
        if is_open && linked.get(Key::Rules).is_none() && rules.browse(limits, |_| Ok(())).is_ok() {
            rules.join(&mut linked);
        }
        if is_open && linked.get(Key::Hero).is_none() && !hero.is_empty() {
            linked.set_hero(hero);
        }
        // A link's values are shown in the form, so that is where their errors must lie.
        let (mut fields, examples) = (linked.to_form(), Request::examples_in(link));
        fields.iter_mut().for_each(|field| field.is_example = examples.contains(&field.name.word()));
        Self { damage: linked.errors().to_vec(), ..Self::of_fields(fields, linked.carried(), limits) }
    }

    fn of_fields(fields: Vec<Field>, files: Texts, limits: &Limits) -> Self {
        let mut request = Request::from_form(&fields);
        request.carry(files);
        let examples: Vec<_> = fields.iter().filter(|it| it.is_example).map(|it| it.name.word()).collect();
        let given_way = hero::give_way(&mut request, &examples, &nowhere, limits);
        Self { request, fields, given_way, ..Self::default() }
    }

    /// `used` is its request, or that with less of the hero.
    pub fn to_file(&self, used: &Request) -> String {
        let amended = self.base.as_ref().and_then(|base| amend::scenario(base, used));
        amended.unwrap_or_else(|| used.to_file())
    }
}
