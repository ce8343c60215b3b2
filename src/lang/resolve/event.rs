//! Events: their layers, their outcomes, and one event playing another.

use std::sync::Arc;

use super::param::no_parameter;
use super::scope::{Context, Scope};
use super::{Draft, Extras, Inferred, Resolver};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::ast::{self, Body, Description, Name, StmtKind};
use crate::lang::definition::{Definition, Space};
use crate::lang::signature::{Codes, Wording};
use crate::lang::tree::{Argument, ByName, Kind, Node, TypedOutcome};
use crate::lang::types::Type;
use crate::limits::Limit;
use crate::text::names::{advise, fold};

impl Resolver<'_> {
    /// Reads the event at hand until its types hold still, and puts it last among the events.
    pub fn event(&mut self, extras: &Extras) -> Result<()> {
        let (definition, context) = (Arc::clone(&self.draft.event.definition), self.draft.context.clone());
        for _ in 0..self.limits.get(Limit::Nesting) {
            self.open.push(Arc::clone(&definition));
            self.layers(&definition)?;
            self.open.pop();
            self.extras(extras)?;
            let variables =
                self.draft.inferred.variables.values().map(|variable| variable.ty.clone()).collect();
            let again = Draft::new(&definition, context.clone(), std::mem::take(&mut self.draft.inferred));
            let Draft { mut event, is_stale, .. } = std::mem::replace(&mut self.draft, again);
            if !is_stale {
                event.variables = variables;
                self.events.push(event);
                return Ok(());
            }
        }
        Err(self.limits.exceeded(Limit::Nesting).about("a `var` holds itself").at(&definition.item.name.span))
    }

    /// Reads the event's text and each amendment of it. The requirements that open an amendment run
    /// first, so that they can keep the base's rule from running where it does not apply.
    fn layers(&mut self, definition: &Arc<Definition>) -> Result<()> {
        let mut layers = Vec::new();
        for layer in definition.layers() {
            if let Body::Event(event) = &layer.item.body {
                layers.push(event);
            }
        }
        layers.iter().flat_map(|layer| &layer.params).try_for_each(|param| self.declare(param).map(drop))?;
        (0..self.draft.event.params.len()).try_for_each(|param| self.default(param))?;

        let (mut shared, mut rest) = (Scope::of(self.draft.context.clone()), Vec::new());
        for (at, layer) in layers.iter().enumerate() {
            self.draft.layer = at;
            self.draft.event.aim = layer.aim.as_deref().cloned().or(self.draft.event.aim.take());
            if let Some((name, condition)) = &layer.items {
                let table = self.table(name)?;
                let selection = condition.as_ref().map(|test| self.selection(name, &table, test, None));
                self.draft.event.item_selection = selection.transpose()?;
                self.draft.event.items.listed = Some((Arc::clone(&table), (0..table.len()).collect()));
            }
            let opening = layer.body.iter().take_while(|stmt| matches!(stmt.kind, StmtKind::Require(..)));
            let (opening, body) = layer.body.split_at(opening.count());
            let requirements = self.in_context(Context::Event, |this| this.sequence(opening))?;
            self.draft.event.body.extend(requirements);
            rest.extend(self.in_scope(&mut shared, |this| this.sequence(body))?);
        }
        self.draft.event.body.append(&mut rest);
        self.settle_free_params();
        layers.iter().try_for_each(|layer| self.drop_from(layer))?;
        for at in 0..self.draft.event.outcomes.len() {
            let TypedOutcome { declared, ty, .. } = &self.draft.event.outcomes[at];
            self.draft.event.outcomes[at].words = self.words_of(&declared.name.clone(), &ty.clone())?;
        }
        Ok(())
    }

    /// Carries out an amendment's `drop param` and `drop outcome`.
    fn drop_from(&mut self, layer: &ast::Event) -> Result<()> {
        let event = &mut self.draft.event;
        for name in &layer.dropped_params {
            match event.params.get_mut(&name.key) {
                Some(param) => param.is_dropped = true,
                None => return Err(no_parameter(event, name)),
            }
        }
        for name in &layer.dropped_outcomes {
            let Some(outcome) = event.outcomes.get_mut(&name.key) else {
                let error = name.span.error(format!("there is no outcome `{}` to drop", name.text));
                return Err(error.help_if(advise(&name.text, event.outcomes.keys())));
            };
            outcome.is_dropped = true;
        }
        Ok(())
    }

    /// Notes one place where an outcome is reported, and gives the outcome's position. The first
    /// place describes it.
    pub(super) fn outcome(&mut self, name: &Name, description: &Description, value: &Node) -> Result<usize> {
        let wording = Wording {
            text: description.wording.clone(),
            is_truth: description.is_truth,
            zero_means: description.zero_means.clone(),
            codes: description.codes.as_ref().map(|[table, column]| self.codes(table, column)).transpose()?,
        };
        let entry = self.draft.event.outcomes.entry(name.key.clone());
        let at = entry.index();
        let TypedOutcome { declared, ty, .. } =
            entry.or_insert_with(|| TypedOutcome::new(name, &description.doc, wording, value));
        ty.widen(&value.ty);
        declared.written = value.span.clone();
        declared.is_truth = declared.wording.is_truth || value.is_condition();
        Ok(at)
    }

    fn codes(&mut self, table: &Name, column: &Name) -> Result<Codes> {
        let table = self.table(table)?;
        Ok(Codes { column: table.named_column(column)?, table })
    }

    /// The words of an outcome of this type, each of which brings an outcome of its own.
    pub(super) fn words_of(&mut self, name: &Name, ty: &Type) -> Result<ByName<String>> {
        let mut words = ByName::default();
        if ty.may_be_number() {
            return Ok(words);
        }
        for word in ty.words() {
            words.entry(fold(word)).or_insert_with(|| word.to_owned());
        }
        for word in words.keys() {
            let flag = format!("{}_{word}", name.key);
            if self.outcome_type(&flag).is_some() {
                let error = name.span.error(format!("one of this outcome's words makes a second `{flag}`"));
                return Err(error.help("rename the outcome or the word"));
            }
            self.draft.flags.insert(flag);
        }
        Ok(words)
    }

    /// The type of the outcome, item or word's outcome that has this key.
    pub(super) fn outcome_type(&self, key: &str) -> Option<Type> {
        let event = &self.draft.event;
        let added = || event.added.get(key).map(|added| &added.0);
        match event.outcomes.get(key).filter(|outcome| !outcome.is_dropped).or_else(added) {
            Some(outcome) => Some(outcome.ty.clone()),
            None => (self.draft.flags.contains(key) || event.items.find(key).is_some()).then(Type::number),
        }
    }

    /// `play EVENT(...)`. The parameters that the call leaves open become this event's.
    pub(super) fn play(&mut self, name: &Name, given: &[(Name, ast::Expr)]) -> Result<Kind> {
        let mut values = ByName::default();
        for (param, value) in given {
            let value = self.expr(value)?;
            values.entry(param.key.clone()).or_insert(value);
        }
        let at = self.played(name)?;
        let played = &self.events[at];
        let is_open = |name: &Name| played.params.get(&name.key).is_some_and(|param| !param.is_dropped);
        if let Some((unknown, _)) = given.iter().find(|given| !is_open(&given.0)) {
            return Err(no_parameter(played, unknown));
        }
        let mut arguments = Vec::new();
        for theirs in played.open_params().iter().map(|param| param.0).collect::<Vec<_>>() {
            let declared = &self.events[at].params[theirs].declared;
            let argument = match values.swap_remove(&declared.name.key) {
                Some(value) => {
                    self.lints.check_word(&declared.domain.ty(), &value);
                    Argument::Given(value)
                }
                None => {
                    let ours = self.take_over(at, theirs)?;
                    self.note_read(ours, name);
                    Argument::Inherited(ours)
                }
            };
            arguments.push((theirs, argument));
        }
        Ok(Kind::Play(at, arguments))
    }

    /// The position of the event that `name` plays, which is read the first time.
    fn played(&mut self, name: &Name) -> Result<usize> {
        let Some(event) = self.book.find(Space::Event, name) else {
            let error = name.span.error(format!("there is no event `{}`", name.text));
            return Err(error.help_if(self.book.advise(Space::Event, name)));
        };
        if self.guards_unchecked && !name.span.source.built_in && !self.book.offers(name) {
            return Err(self.unchecked(name));
        }
        self.refuse_recursion(event, name)?;
        let known = self.events.iter().position(|known| Arc::ptr_eq(&known.definition, event));
        if known.is_none() {
            let outer =
                std::mem::replace(&mut self.draft, Draft::new(event, Context::Event, Inferred::default()));
            self.event(&Extras::default())?;
            self.draft = outer;
        }
        let at = known.unwrap_or(self.events.len() - 1);
        if self.draft.reach(event, at).is_none() {
            self.draft.event.choice = self.draft.event.choice.take().or(self.events[at].choice.clone());
            let reached = self.events[at].reached.iter().cloned();
            self.draft.event.reached.extend(reached);
        }
        Ok(at)
    }

    pub(super) fn unchecked(&self, name: &Name) -> Diagnostic {
        name.span
            .error(format!("`{}` has not been checked for this game", name.text))
            .help("`luckstone list games` shows what each game has; the vanilla games have it")
            .help_if(self.book.how_to_offer(&name.key))
    }
}
