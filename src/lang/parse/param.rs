//! Parameters.
//!
//! ```text
//! param = "param" (NAME [WORD {"or" WORD}] [":" takes ["=" expr]] ["from" expr] ["when" expr]),+
//! takes = [INT] ".." [INT] | "bool" | ["list" "of"] names
//! names = "[" WORD,* "]" | NAME ["[" WORD,+ "]"] [where ["else" expr]] ["or" NAME "by" NAME]
//! ```

use super::Parser;
use crate::diagnostic::Result;
use crate::lang::ast::{Fill, Name, Param, Rows, Takes};
use crate::lang::lex::Kind;
use crate::lang::table::Table;

impl Parser<'_> {
    pub(super) fn param(&mut self, doc: String) -> Result<Param> {
        let name = self.name()?;
        let mut phrases = Vec::new();
        while if phrases.is_empty() { matches!(self.peek().kind, Kind::Word(_)) } else { self.eat("or") } {
            phrases.push(self.word()?.text);
        }
        let is_shared = matches!(self.peek().kind, Kind::Break | Kind::Symbol("}" | ","))
            || matches!(self.spelling(0), "from" | "when");
        let takes =
            if is_shared { Takes::Shared } else { self.expect(":").and_then(|()| self.takes(&name))? };
        let default = self.after("=", Self::expr)?;
        let fill = self.eat_clause("from").then(|| self.fill()).transpose()?;
        let applies = self.eat_clause("when").then(|| self.expr()).transpose()?;
        Ok(Param { name, phrases, doc, takes, default, fill, applies })
    }

    /// Takes a keyword that goes on with the declaration, on this line or a later one.
    fn eat_clause(&mut self, keyword: &str) -> bool {
        let resume = self.at;
        self.skip_breaks();
        let is_there = self.eat_keyword(keyword);
        self.at = if is_there { self.at } else { resume };
        is_there
    }

    fn fill(&mut self) -> Result<Fill> {
        self.hero_fields = Some(Vec::new());
        Ok(Fill { value: self.expr()?, fields: self.hero_fields.take().unwrap_or_default() })
    }

    fn takes(&mut self, name: &Name) -> Result<Takes> {
        let start = self.here();
        if self.eat("bool") {
            return Ok(Takes::Bool);
        }
        if self.spelling(1) == "of" && self.eat("list") {
            self.bump();
            return Ok(Takes::ListOf(self.names(name)?.into()));
        }
        if self.sees("[") || self.peek().kind == Kind::Name {
            return self.names(name);
        }
        let low = if self.sees("..") { i32::MIN } else { self.int()? };
        self.expect("..")?;
        let open = !self.sees("-") && !matches!(self.peek().kind, Kind::Int(_));
        let high = if open { i32::MAX } else { self.int()? };
        if high < low {
            return Err(self.since(&start).error("this range is empty").help("put the low end first"));
        }
        Ok(Takes::Numbers { low, high })
    }

    fn names(&mut self, name: &Name) -> Result<Takes> {
        if self.eat("[") {
            let words = self.until("]", Self::word)?;
            return Ok(Takes::Words(Table::of_names(&name.text, words.iter().map(|word| [&word.text]))));
        }
        let table = self.name()?;
        let listed = self.after("[", |parser| parser.until("]", Self::word))?;
        let condition = self.after("where", Self::expr)?;
        let reason = (condition.is_some() && self.eat_clause("else")).then(|| self.expr()).transpose()?;
        let short_names = self.after("or", Self::short_names)?;
        Ok(Takes::Rows(Rows { table, listed, condition, reason, short_names }.into()))
    }

    fn short_names(&mut self) -> Result<[Name; 2]> {
        let column = self.name()?;
        self.expect("by").map_err(|error| error.help("write it like `or short_name by kind`"))?;
        Ok([column, self.name()?])
    }
}
