//! What a scenario adds to its event: `[outcomes]` with their totals, `given` and `until`.

use super::scope::{Context, Scope};
use super::{Extras, Resolver};
use crate::diagnostic::{Result, Span};
use crate::lang::ast::Expr;
use crate::lang::signature::Wording;
use crate::lang::tree::{Kind, Node, TypedOutcome};
use crate::lang::types::Type;

pub const TOTAL: &str = "total";

impl Resolver<'_> {
    pub(super) fn extras(&mut self, extras: &Extras) -> Result<()> {
        for (name, value) in &extras.outcomes {
            let scope = &mut Scope::of(Context::Scenario);
            let value = self.expr(value, scope)?;
            if self.outcome_type(&name.key).is_some() {
                let error = name.span.error(format!("there is an outcome `{}` already", name.text));
                return Err(error.help("give the new one another name"));
            }
            let mut outcome = TypedOutcome::new(name, "", Wording::default(), &value);
            (outcome.words, outcome.declared.is_total) =
                (self.words_of(name, &value.ty)?, scope.total.is_some());
            self.draft.event.added.insert(name.key.clone(), (outcome, value));
        }
        self.draft.event.given = extras.given.as_ref().map(|given| self.of_one_play(given)).transpose()?;
        self.draft.event.until = extras.until.as_ref().map(|until| self.of_one_play(until)).transpose()?;
        self.settle_free_params();
        Ok(())
    }

    /// `total(part)`.
    pub(super) fn total(&mut self, part: &Expr, span: &Span, scope: &mut Scope) -> Result<(Kind, Type)> {
        let part = self.of_one_play(part)?;
        self.draft.event.summed.push(part);
        scope.total = Some(span.clone());
        Ok((Kind::Total(self.draft.event.summed.len() - 1), Type::number()))
    }

    /// Whether this is the key of an outcome that is worked out from totals, or of one of its words.
    pub(super) fn is_total(&self, key: &str) -> bool {
        let mut totals =
            self.draft.event.added.values().map(|added| &added.0).filter(|added| added.declared.is_total);
        totals.any(|total| {
            total.declared.name.key == key || total.words.keys().any(|word| total.flag(word) == key)
        })
    }

    /// A number that each play works out anew.
    fn of_one_play(&mut self, value: &Expr) -> Result<Node> {
        let scope = &mut Scope::of(Context::Scenario);
        let value = self.number(value, scope)?;
        match &scope.total {
            Some(total) => Err(total
                .error("this is asked of each play, and a total is not known until the last is over")
                .help("use totals only in [outcomes], and not inside one another")),
            None => Ok(value),
        }
    }
}
