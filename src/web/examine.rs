//! A question in each of its forms, with what the page needs to lay out its fields.

use serde::Serialize;

use super::asked::{Question, Texts, nowhere};
use super::catalogue::Offer;
use super::form::Form;
use crate::games::library::{Library, Listed};
use crate::limits::Limits;
use crate::request::{Field, Item, Key, Request};
use crate::scenario::{self, Scenario};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Examined {
    fields: Vec<Field>,
    files: Texts,
    /// None if part of the question could not be read, and so would be lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    written: Option<Written>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<Form>,
    /// The events in the visitor's own rules.
    own_events: Vec<Offer>,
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

pub fn examine(Question { request, damage }: &Question, limits: &Limits) -> Examined {
    let paths = request.get(Key::Rules).and_then(|rules| Item::names(rules).ok()).unwrap_or_default();
    let paths: Vec<_> = paths.into_iter().map(|path| path.text).collect();
    // A built-in event keeps its form while the visitor's rules are broken.
    let library =
        Library::open(&paths, request.files(&nowhere), limits).or_else(|_| Library::built_in(limits)).ok();
    let with_rules = library.as_ref().filter(|_| !paths.is_empty());
    Examined {
        fields: request.to_form(),
        files: request.carried(),
        written: (damage.is_empty() && request.errors().is_empty()).then(|| written(request, &paths, limits)),
        form: library.as_ref().and_then(|library| Form::of(request, library)),
        own_events: with_rules.map(|library| own_events(request, library)).unwrap_or_default(),
    }
}

/// Until a question is sound, nobody knows which columns of its log it uses, or what its `1,200` means.
fn written(request: &Request, rules: &[String], limits: &Limits) -> Written {
    let has_other_files = request.carried().keys().any(|path| !rules.contains(path));
    let shared = match has_other_files || request.has_ambiguous_lists() {
        true => Scenario::of(request, &nowhere, limits).ok().map(|scenario| scenario.portable()),
        false => Some(request.clone()),
    };
    let whole = shared.as_ref().map(Request::to_link);
    Written {
        is_link_whole: !matches!(whole, Some(Err(_))),
        link: whole.map(|whole| whole.unwrap_or_else(|_| request.to_bare_link())),
        line: request.to_line(),
        scenario: request.to_file(),
    }
}

fn own_events(request: &Request, library: &Library) -> Vec<Offer> {
    let is_own = |event: &&Listed| !event.signature().event.layers()[0].item.span.source.built_in;
    let offer = |event: &Listed| {
        let mut example = scenario::example(library, event);
        example.carry(request.carried());
        Offer::new(&event.about.question, &example).ok()
    };
    library.events(None).unwrap_or_default().iter().filter(is_own).filter_map(offer).collect()
}
