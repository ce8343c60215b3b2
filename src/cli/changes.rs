//! `run --set`: the game, the hero or some parameters, set for every scenario of a batch that has them.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::request::{Key, Request};
use crate::scenario::Scenario;
use crate::store::{self, Input};
use crate::text::beside;
use crate::text::names::{Name, advise};

#[derive(Clone, Default)]
pub struct Changes {
    /// By the parameter's key, or none for the game.
    values: IndexMap<Option<String>, Change>,
    /// A request that holds the hero alone. A record keeps its values, and not how it was typed.
    hero: Request,
}

#[derive(Clone)]
struct Change {
    /// `xl=14`.
    typed: String,
    /// One that holds this alone.
    request: Request,
    param: Option<Name>,
}

impl Changes {
    /// Of two for one name, the later holds.
    fn read(typed: &[String], limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        let mut changes = Self::default();
        for typed in typed {
            let mut request = Request::from_setting(typed)?;
            if let Some(hero) = request.get(Key::Hero) {
                // Its path starts from here, and not from each scenario's folder.
                let path =
                    hero.text().map_err(|_| hero.span.error("name a paste or a hero file: `hero=FILE`"))?;
                request.carry([(beside("", path), store::read(path, limits)?.text.to_string())]);
                changes.hero = request;
                continue;
            }
            let param = request.params().first().map(|(name, _)| name.clone());
            if param.is_none() && request.get(Key::Game).is_none() {
                let error = Diagnostic::new(format!(
                    "`--set {typed}` names neither a parameter, the game nor the hero"
                ));
                let advice = "`--seed`, `--trials` and `--method` are flags; a parameter that is named like a key is `param.NAME`";
                return Err(error.help(advice).into());
            }
            let key = param.as_ref().map(|name| name.key.clone());
            changes.values.insert(key, Change { typed: typed.clone(), request, param });
        }
        Ok(changes)
    }

    /// Refuses a name that none of the scenarios has. One that cannot be read may have any.
    pub fn for_batch(typed: &[String], inputs: &[Input], limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        let changes = Self::read(typed, limits)?;
        let mut unknown: Vec<&Name> = changes.values.values().flat_map(|change| &change.param).collect();
        let mut known = Vec::new();
        for input in inputs {
            if unknown.is_empty() {
                break;
            }
            let request = input.source(limits).map(|source| Request::from_file(&source));
            let params = request.ok().and_then(|mut request| changes.set_game(&mut request, input, limits));
            unknown.retain(|name| params.as_ref().is_some_and(|params| !params.contains(&name.key)));
            known.extend(params.into_iter().flatten());
        }
        let refusal = |name: &&Name| {
            let error = name.span.error(format!("no scenario here has a parameter `{}`", name.text));
            error.help_if(advise(&name.text, known.iter().unique()))
        };
        if unknown.is_empty() || inputs.is_empty() {
            Ok(changes)
        } else {
            Err(unknown.iter().map(refusal).collect())
        }
    }

    /// These, after the ones that an earlier run was made with.
    pub fn after(&self, earlier: &[String], limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        let mut values = Self::read(earlier, limits)?.values;
        values.extend(self.values.clone());
        Ok(Self { values, hero: self.hero.clone() })
    }

    /// Lays over a scenario those that it has use for, and gives them as they were typed.
    pub fn apply(&self, request: &mut Request, input: &Input, limits: &Limits) -> Vec<String> {
        request.overlay(&self.hero);
        let params = if self.values.is_empty() { None } else { self.set_game(request, input, limits) };
        let is_taken = |key: &String| params.as_ref().is_some_and(|params| params.contains(key));
        let taken = self.values.iter().filter(|change| change.0.as_ref().is_none_or(is_taken));
        let mut typed = Vec::new();
        for (key, change) in taken {
            request.overlay(&change.request);
            // The value that the others were compared with is gone with them.
            let baseline = request.get(Key::Baseline).and_then(|baseline| baseline.table().ok()?.first());
            if baseline.is_some_and(|baseline| baseline.0.key == key.as_deref().unwrap_or(Key::Game.name())) {
                request.remove(Key::Baseline);
            }
            typed.push(change.typed.clone());
        }
        typed
    }

    /// Gives the keys of the parameters that the scenario then has, unless it cannot be read.
    fn set_game(&self, request: &mut Request, input: &Input, limits: &Limits) -> Option<Vec<String>> {
        self.values.get(&None).inspect(|game| request.overlay(&game.request));
        let sweeps = Scenario::sweeps_of(request, &|path| input.open(path, limits), limits)?;
        let params = sweeps.iter().flat_map(|sweep| &sweep.question.signature.params);
        Some(params.map(|param| param.name.key.clone()).collect())
    }
}
