//! Statements.
//!
//! ```text
//! block = "{" {stmt} "}"
//! stmt  = ("let" | "var") NAME "=" expr | postfix ("=" | "+=" | "-=" | "*=") expr | call
//!       | "if" expr block ["else" (block | if)] | "while" expr block | match | choice
//!       | "for" NAME "in" expr [".." expr] block | "break" | "continue" | "return" [expr]
//!       | "outcome" NAME [":" description] ["=" expr] | "require" expr "," WORD
//!       | "given" expr ["," WORD] | "tries" expr "," expr | "why_not" expr | "caution" expr
//!       | "give" kit | "draw" NAME ["," NAME] "from" kit block
//! description = "whether" WORD | WORD ["in" NAME "." NAME] ["or" "0" "if" WORD]
//! ```

use super::Parser;
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::lang::ast::{Description, Expr, ExprKind, Name, Remark, Stmt, StmtKind};
use crate::lang::doc;
use crate::lang::lex::Kind;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<Vec<Stmt>> {
        self.braces(Self::stmt)
    }

    pub(super) fn stmt(&mut self) -> Result<Stmt> {
        let start = self.here();
        let kind = if self.eat("let") {
            self.definition().map(|(name, value)| StmtKind::Let(name, value))?
        } else if self.eat("var") {
            self.definition().map(|(name, value)| StmtKind::Var(name, value))?
        } else if self.eat("if") {
            StmtKind::If(self.expr()?, self.block()?, self.otherwise()?)
        } else if self.eat("while") {
            StmtKind::While(self.expr()?, self.block()?)
        } else if self.eat("for") {
            self.for_loop()?
        } else if self.eat("break") {
            StmtKind::Break
        } else if matches!(self.ahead(1).kind, Kind::Break | Kind::Symbol("}" | ",")) && self.eat("continue")
        {
            StmtKind::Continue
        } else if self.eat("return") {
            let bare = matches!(self.peek().kind, Kind::Break | Kind::Symbol("}"));
            StmtKind::Return(if bare { None } else { Some(self.expr()?) })
        } else if self.eat("outcome") {
            self.outcome(doc::above(&start))?
        } else if self.eat_keyword("tries") {
            let one = self.expr()?;
            self.expect(",").map_err(|error| error.help("name one and many: `tries \"zap\", \"zaps\"`"))?;
            StmtKind::Remark(Remark::Tries, vec![one, self.expr()?])
        } else if self.eat_keyword("why_not") {
            StmtKind::Remark(Remark::WhyNot, vec![self.expr()?])
        } else if self.eat_keyword("caution") {
            StmtKind::Remark(Remark::Caution, vec![self.expr()?])
        } else if self.eat_keyword("require") {
            StmtKind::Require(self.expr()?, self.message()?)
        } else if self.eat_keyword("given") {
            let condition = self.expr()?;
            let next = (1..).map(|by| &self.ahead(by).kind).find(|kind| **kind != Kind::Break);
            // In a `match`, a comma may also stand before the next arm.
            let has_message =
                self.sees(",") && matches!(next, Some(Kind::Word(_))) && self.spelling(2) != "=>";
            StmtKind::Given(condition, has_message.then(|| self.message()).transpose()?)
        } else if self.eat_keyword("give") {
            StmtKind::Give(self.kit()?)
        } else if self.eat_keyword("draw") {
            let item = self.name()?;
            let count = self.after(",", Self::name)?;
            self.expect("from")?;
            StmtKind::Draw { item, count, kit: self.kit()?.into(), body: self.block()? }
        } else if self.eat_keyword("match") {
            StmtKind::Match(self.arms(Self::arm)?)
        } else if self.sees_choice() {
            self.choice()?
        } else if self.sees("aim") && matches!(self.spelling(1), "highest" | "lowest") {
            let error = start.error("the aim cannot be stated here");
            return Err(error.help("move it into the event, outside any block"));
        } else if self.sees("param") && self.spelling(1) != "." {
            let error = start.error("a parameter cannot be declared here");
            return Err(error.help("move it to the top of the event, outside any block"));
        } else {
            self.assignment_or_call()?
        };
        Ok(Stmt { kind, span: self.since(&start) })
    }

    /// `NAME = expr`.
    pub(super) fn definition(&mut self) -> Result<(Name, Expr)> {
        let name = self.name()?;
        self.expect("=")?;
        Ok((name, self.value()?))
    }

    /// An expression that may begin on a later line, as after `=`.
    pub(super) fn value(&mut self) -> Result<Expr> {
        self.skip_breaks();
        self.expr()
    }

    /// A comma and a text.
    fn message(&mut self) -> Result<String> {
        self.expect(",")?;
        self.skip_breaks();
        Ok(self.word()?.text)
    }

    fn outcome(&mut self, doc: String) -> Result<StmtKind> {
        let name = self.name()?;
        let description = Description { doc, ..self.after(":", Self::description)?.unwrap_or_default() };
        let itself = Expr { span: name.span.clone(), kind: ExprKind::Name(name.clone()) };
        let value = self.after("=", Self::value)?.unwrap_or(itself);
        Ok(StmtKind::Outcome(name, description.into(), value))
    }

    fn description(&mut self) -> Result<Description> {
        let is_truth = self.eat("whether");
        let mut description = Description { is_truth, wording: self.word()?.text, ..Description::default() };
        if !is_truth && self.eat("in") {
            let table = self.name()?;
            self.expect(".")?;
            description.codes = Some([table, self.name()?]);
        }
        if !is_truth && self.eat("or") {
            if self.peek().kind != Kind::Int(0) {
                return Err(self.expected("`0`"));
            }
            self.bump();
            self.expect("if")?;
            description.zero_means = self.word()?.text;
        }
        Ok(description)
    }

    fn otherwise(&mut self) -> Result<Vec<Stmt>> {
        let resume = self.at;
        self.skip_breaks();
        if self.spelling(1) == "=>" || !self.eat("else") {
            self.at = resume;
            return Ok(Vec::new());
        }
        if self.sees("if") { Ok(vec![self.nested(Self::stmt)?]) } else { self.block() }
    }

    fn for_loop(&mut self) -> Result<StmtKind> {
        let name = self.name()?;
        self.expect("in")?;
        let first = self.expr()?;
        Ok(match self.after("..", Self::expr)? {
            Some(last) => StmtKind::Count(name, [first, last].into(), self.block()?),
            None => StmtKind::Each(name, first, self.block()?),
        })
    }

    pub(super) fn arm(&mut self) -> Result<Vec<Stmt>> {
        if self.sees("{") { self.block() } else { Ok(vec![self.stmt()?]) }
    }

    fn assignment_or_call(&mut self) -> Result<StmtKind> {
        let target = self.expr()?;
        let op = match self.spelling(0) {
            "=" => None,
            "+=" => Some(Op::Add),
            "-=" => Some(Op::Sub),
            "*=" => Some(Op::Mul),
            _ if matches!(target.kind, ExprKind::Call(..)) => return Ok(StmtKind::Call(target)),
            _ => {
                return Err(target.span.error("this value is not used").help(
                    "a statement begins with let, var, if, while, for, break, continue, return, outcome, \
                     or a name and `=`, `+=`, `-=` or `*=`",
                ));
            }
        };
        self.bump();
        Ok(StmtKind::Assign(target.into(), op, self.value()?))
    }
}
