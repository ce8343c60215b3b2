//! What a rule says to the reader of its answer at one point.

use super::Lowerer;
use super::scope::Scope;
use crate::diagnostic::{Result, Span};
use crate::lang::ast::Remark;
use crate::lang::tree::Node;

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// What one try is called, and what many are. None where a play cannot be made again on the same terms.
    pub tries: Option<[String; 2]>,
    /// The first reason that was given for the main outcome never to come.
    pub why_not: Option<String>,
    /// What the figures leave out that could undo them.
    pub cautions: Vec<String>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn remark(
        &mut self,
        remark: Remark,
        texts: &'a [Node],
        span: &Span,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        if self.code.branch_depth != self.play.branch_depth {
            let error = span.error("whether this is said cannot depend on a draw or a loop");
            return Err(error.help("put it under an `if` that asks only about parameters and tables"));
        }
        let mut text = |at: usize| {
            let value = self.expr(&texts[at], scope)?;
            value.text().map(str::to_owned).ok_or_else(|| value.is_not("a text in quotes", &texts[at].span))
        };
        let first = text(0)?;
        match remark {
            Remark::Tries => self.play.remarks.tries = Some([first, text(1)?]),
            Remark::WhyNot => _ = self.play.remarks.why_not.get_or_insert(first),
            Remark::Caution if self.play.remarks.cautions.contains(&first) => {}
            Remark::Caution => self.play.remarks.cautions.push(first),
        }
        Ok(())
    }
}
