//! What a rule says to the reader of its answer at one point.

use super::Lowerer;
use super::value::Value;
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
    pub(super) fn remark(&mut self, remark: Remark, texts: &'a [Node], span: &Span) -> Result<()> {
        if self.code.branch_depth != self.play.branch_depth {
            let error = span.error("whether this is said cannot depend on a draw or a loop");
            return Err(error.help("put it under an `if` that asks only about parameters and tables"));
        }
        let first = self.text(&texts[0])?;
        match remark {
            Remark::Tries => self.play.remarks.tries = Some([first, self.text(&texts[1])?]),
            Remark::WhyNot => _ = self.play.remarks.why_not.get_or_insert(first),
            Remark::Caution if self.play.remarks.cautions.contains(&first) => {}
            Remark::Caution => self.play.remarks.cautions.push(first),
        }
        Ok(())
    }

    /// A text, or the parts of a list with spaces between them. Those that are `none` are left out.
    pub(super) fn text(&mut self, node: &'a Node) -> Result<String> {
        let value = self.expr(node)?;
        let parts = if let Value::List(parts) = &value { parts } else { std::slice::from_ref(&value) };
        let said = parts.iter().filter(|part| parts.len() == 1 || !matches!(part, Value::Nothing));
        let said = said.map(|part| part.text().ok_or_else(|| part.is_not("a text in quotes", &node.span)));
        Ok(said.collect::<Result<Vec<_>>>()?.join(" "))
    }
}
