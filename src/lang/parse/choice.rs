//! Choices, and the aim that settles them.
//!
//! ```text
//! choice = "choose" [seeing] "{" {WORD ["if" expr] "=>" ARM} "}"
//! chosen = "choose" "(" expr ".." expr ")" [seeing]
//! seeing = "seeing" expr,+
//! aim    = ("highest" | "lowest") (NAME | WORD)
//! ```

use super::Parser;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Aim;
use crate::lang::ast::{Arm, Expr, ExprKind, Name, Seeing, StmtKind};
use crate::lang::lex::Kind;

impl Parser<'_> {
    pub(super) fn sees_choice(&self) -> bool {
        self.sees("choose") && matches!(self.spelling(1), "{" | "seeing")
    }

    pub(super) fn choice(&mut self) -> Result<StmtKind> {
        let (start, seen) = (self.bump(), self.seeing()?);
        let mut arms: Vec<Arm> = Vec::new();
        self.braces(|parser| {
            let name = parser.word().map_err(|error| error.help("write each arm like `\"wait\" => { }`"))?;
            if arms.iter().any(|arm| arm.name.key == name.key) {
                let error = name.span.error(format!("this choice has two arms called \"{}\"", name.text));
                return Err(error.help("rename one"));
            }
            let guard = parser.after("if", Self::expr)?;
            parser.expect("=>")?;
            arms.push(Arm { name, guard, body: parser.arm()? });
            Ok(())
        })?;
        if arms.is_empty() {
            return Err(start
                .error("this choice has no arm to be open")
                .help("add one, like `\"wait\" => { }`"));
        }
        Ok(StmtKind::Choice(arms, seen))
    }

    /// What follows a name and `(`. Only a range tells `choose` from a user's function of that name.
    pub(super) fn call(&mut self, name: Name) -> Result<ExprKind> {
        let mut arguments = if self.sees(")") { Vec::new() } else { self.commas(Self::expr)? };
        if name.text == "choose" && arguments.len() == 1 && self.eat("..") {
            let ends: [Expr; 2] = [arguments.remove(0), self.expr()?];
            self.expect(")")?;
            return Ok(ExprKind::Chosen(ends.into(), self.seeing()?));
        }
        self.expect(")")?;
        Ok(ExprKind::Call(name, arguments))
    }

    fn seeing(&mut self) -> Result<Seeing> {
        self.after("seeing", |parser| parser.commas(Self::expr))
    }

    pub(super) fn aim(&mut self) -> Result<Aim> {
        let is_highest = self.eat("highest");
        if (is_highest || self.eat("lowest")) && matches!(self.peek().kind, Kind::Name | Kind::Word(_)) {
            return Ok(Aim { is_highest, outcome: self.name_or_word()? });
        }
        Err(misworded(&self.here()))
    }
}

pub fn misworded(aim: &Span) -> Diagnostic {
    aim.error("an aim is `highest` or `lowest`, and then the name of one outcome")
        .help("write it like `highest won`; to aim at a sum, make it an outcome first")
}
