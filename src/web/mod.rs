//! The engine as the page in `web/` calls it: a task in, a reply out, both as JSON.
//! `web/src/engine/protocol.ts` is made from these types, by the test in `protocol.rs`.

#[cfg(target_family = "wasm")]
mod abi;
mod amend;
mod asked;
mod catalogue;
mod compare;
mod dropped;
mod examine;
mod files;
mod form;
mod hero;
mod problem;
#[cfg(test)]
mod protocol;
mod results;
mod rules;
mod standing;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::limits::{Limit, Limits};
use crate::text::encoding;
use asked::Seeded;
use dropped::Dropped;
use files::Texts;
use hero::GivenHero;
use problem::Problem;
use rules::Rules;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Task {
    Catalogue(()),
    Own(Rules),
    Search {
        words: String,
        rules: Rules,
        hero: Texts,
    },
    Hero(GivenHero),
    List(String),
    /// The name of the file whose bytes come with the task.
    Decode(String),
    Take(Dropped),
    Examine(Seeded),
    Check(Seeded),
    Compare {
        question: Seeded,
        games: Vec<String>,
    },
    Preview(Seeded),
    Answer(Seeded),
    Export(Seeded),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Reply<T> {
    Ok(T),
    Problems(Vec<Problem>),
}

/// Does the task on the first line of `input`. `progress` hears what share of a run is done.
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "it is checked on every target"))]
fn serve(input: &[u8], progress: &(dyn Fn(f64) + Sync)) -> String {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (task, bytes) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let limits = &Limits::default();
    match serde_json::from_slice(task) {
        Ok(Task::Catalogue(())) => reply(catalogue::whole(limits)),
        Ok(Task::Own(rules)) => reply(rules.browse(limits, |library| Ok(catalogue::Own::of(library)))),
        Ok(Task::Search { words, rules, hero }) => reply(catalogue::search(&words, &rules, &hero, limits)),
        Ok(Task::Hero(given)) => reply(given.card(limits).map_err(|errors| Problem::each(&errors))),
        Ok(Task::List(words)) => reply(catalogue::list(&words, limits)),
        Ok(Task::Decode(name)) => reply(decode(bytes, limits).map_err(|error| error.about(&name))),
        Ok(Task::Take(dropped)) => reply(dropped::take(dropped, limits)),
        Ok(Task::Check(asked)) => reply(results::check(&asked.read(limits), limits)),
        Ok(Task::Compare { question, games }) => {
            reply::<_, Diagnostic>(Ok(compare::refusals(&question.read(limits).request, games, limits)))
        }
        Ok(Task::Examine(asked)) => reply::<_, Diagnostic>(Ok(examine::examine(&asked.read(limits), limits))),
        Ok(Task::Preview(asked)) => reply(results::preview(asked.read(limits), limits)),
        Ok(Task::Answer(asked)) => reply(results::answer(asked.read(limits), limits, progress)),
        Ok(Task::Export(asked)) => reply(results::export(&asked.read(limits), limits, progress)),
        Err(error) => reply::<(), _>(Err(Diagnostic::new(format!("the question cannot be read: {error}")))),
    }
}

fn reply<T: Serialize, E: Into<Vec<Problem>>>(result: Result<T, E>) -> String {
    let reply = result.map_or_else(|problems| Reply::Problems(problems.into()), Reply::Ok);
    serde_json::to_string(&reply).unwrap_or_default()
}

fn decode(bytes: &[u8], limits: &Limits) -> Result<String, Diagnostic> {
    if bytes.len() as u64 > limits.get(Limit::FileSize) {
        return Err(limits.exceeded(Limit::FileSize));
    }
    encoding::decode(bytes)
}
