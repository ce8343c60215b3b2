//! What a scenario adds to its event: `[outcomes]` with their totals, `given`, `until` and `aim`.

use super::scope::{Context, Scope};
use super::{Extras, Resolver};
use crate::diagnostic::{Result, Span};
use crate::ir::Aim;
use crate::lang::ast::Expr;
use crate::lang::signature::Wording;
use crate::lang::tree::{Kind, Node, TypedOutcome};

use crate::text::names::{advise, fold};

pub const TOTAL: &str = "total";

impl Resolver<'_> {
    pub(super) fn extras(&mut self, extras: &Extras) -> Result<()> {
        for (name, value) in &extras.outcomes {
            let mut own = Scope::of(Context::Scenario);
            let value = self.in_scope(&mut own, |this| this.expr(value))?;
            if self.outcome_type(&name.key).is_some() {
                let error = name.span.error(format!("there is an outcome `{}` already", name.text));
                return Err(error.help("give the new one another name"));
            }
            let mut outcome = TypedOutcome::new(name, "", Wording::default(), &value);
            outcome.words = self.words_of(name, &value.ty)?;
            outcome.declared.is_total = own.total.is_some();
            self.draft.event.added.insert(name.key.clone(), (outcome, value));
        }
        self.draft.event.given = self.optional(extras.given.as_ref(), Self::of_one_play)?;
        self.draft.event.until = self.optional(extras.until.as_ref(), Self::of_one_play)?;
        self.draft.event.aim = extras.aim.clone().or(self.draft.event.aim.take());
        self.settle_free_params();
        self.check_aim()
    }

    fn check_aim(&self) -> Result<()> {
        let event = &self.draft.event;
        let Some(Aim { outcome, .. }) = &event.aim else { return Ok(()) };
        let refuse = |why: &str| outcome.span.error(format!("`{}` cannot be the aim: {why}", outcome.text));
        match &self.outcome_type(&outcome.key) {
            None => Err(refuse("it is no outcome").help_if(advise(&outcome.text, event.result_names()))),
            Some(_) if self.is_total(&outcome.key) => Err(refuse("it is a total over many plays")
                .help("a tactic is for one play; aim at an outcome without `total(...)`")),
            Some(ty) if ty.may_be_number() => Ok(()),
            Some(ty) => ty.words().next().map_or(Ok(()), |word| {
                let advice = format!("aim at one of its words, as in `{}_{}`", outcome.text, fold(word));
                Err(refuse("it is a word, and has no mean").help(advice))
            }),
        }
    }

    /// `total(part)`.
    pub(super) fn total(&mut self, part: &Expr, span: &Span) -> Result<Kind> {
        let part = self.of_one_play(part)?;
        self.draft.event.summed.push(part);
        self.scope.total = Some(span.clone());
        Ok(Kind::Total(self.draft.event.summed.len() - 1))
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
        let mut own = Scope::of(Context::Scenario);
        let value = self.in_scope(&mut own, |this| this.number(value))?;
        match &own.total {
            Some(total) => Err(total
                .error("this is asked of each play, and a total is not known until the last is over")
                .help("use totals only in [outcomes], and not inside one another")),
            None => Ok(value),
        }
    }
}
