//! A question in each of its forms, with what the page needs to lay out its fields.

use serde::Serialize;

use super::asked::PageQuestion;
use super::catalogue::Own;
use super::files::{Texts, nowhere};
use super::form::Form;
use super::{rules, standing};
use crate::games::library::Library;
use crate::limits::Limits;
use crate::request::{Field, Key, Request};
use crate::scenario::{self, Scenario};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Examined {
    fields: Vec<Field>,
    /// The parameters and keys whose examples have given way to the hero.
    given_way: Vec<String>,
    files: Texts,
    /// None if part of the question could not be read, and so would be lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    written: Option<Written>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<Form>,
    own: Own,
    /// If its event is gone from the visitor's rules, the question for one that they have now.
    #[serde(skip_serializing_if = "Option::is_none")]
    successor: Option<Vec<Field>>,
    /// The files that it carries, and nothing names.
    unused: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Written {
    /// None while it is not known what the link should hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    /// Whether the link had room for the files.
    is_link_whole: bool,
    line: String,
    scenario: String,
}

pub fn examine(question: &PageQuestion, limits: &Limits) -> Examined {
    let PageQuestion { request, damage, .. } = question;
    let with_rules = rules::library(request, &nowhere, limits).ok();
    // A built-in event keeps its form while the visitor's rules are broken.
    let built_in = Library::built_in(limits).ok();
    let form = with_rules.as_ref().or(built_in.as_ref()).and_then(|library| Form::of(request, library));
    let successor = with_rules.as_ref().filter(|_| form.is_none()).and_then(|it| successor(request, it));
    let is_read = damage.is_empty() && request.errors().is_empty();
    Examined {
        fields: fields(question, limits),
        given_way: question.given_way.clone(),
        files: request.carried(),
        written: is_read.then(|| written(question, limits)),
        own: with_rules.as_ref().map(Own::of).unwrap_or_default(),
        successor,
        form,
        unused: with_rules.filter(|_| is_read).map(|library| unused(request, library)).unwrap_or_default(),
    }
}

fn fields(PageQuestion { fields, request, .. }: &PageQuestion, limits: &Limits) -> Vec<Field> {
    let standings = standing::of(request, limits);
    let in_full = |field: &Field| {
        let text = standings.get(&field.name.word()).and_then(|standing| standing.in_full(request));
        Field { text: text.unwrap_or_else(|| field.text.clone()), ..field.clone() }
    };
    fields.iter().map(in_full).collect()
}

/// Until a question is sound, nobody knows what it uses of its log and its hero, or what its `1,200` means.
fn written(question: &PageQuestion, limits: &Limits) -> Written {
    let (request, rules) = (&question.request, rules::paths(&question.request, Key::Rules));
    let has_other_files = request.carried().keys().any(|path| !rules.contains(path));
    let shared = match has_other_files || request.get(Key::Hero).is_some() || request.has_ambiguous_lists() {
        true => Scenario::of(request, &nowhere, limits).ok().map(|scenario| scenario.portable()),
        false => Some(request.clone()),
    };
    let whole = shared.as_ref().map(Request::to_link);
    let used = shared.as_ref().unwrap_or(request);
    Written {
        is_link_whole: !matches!(whole, Some(Err(_))),
        link: whole.map(|whole| whole.unwrap_or_else(|_| used.to_bare_link())),
        line: used.to_line(),
        scenario: question.to_file(used),
    }
}

/// It keeps every key, and those values that the other event takes too.
fn successor(request: &Request, library: &Library) -> Option<Vec<Field>> {
    let asked = request.get(Key::Event).and_then(|event| event.name().ok());
    if request.get(Key::Expr).is_some() || asked.is_some_and(|event| library.knows(&event)) {
        return None;
    }
    let event = rules::own_events(library).into_iter().next()?;
    let (mut successor, mut kept) = (scenario::example(library, &event), request.clone());
    kept.remove(Key::Event);
    kept.retain_params(|name| event.signature().param(name).is_some());
    successor.overlay(&kept);
    Some(successor.to_form())
}

fn unused(request: &Request, library: Library) -> Vec<String> {
    let named = rules::files_named(request, Some(library));
    request.carried().into_keys().filter(|path| !named.contains(path)).collect()
}
