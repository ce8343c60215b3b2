//! What to say of a token that the grammar has no place for.

use super::Parser;
use crate::lang::ast::Dice;
use crate::lang::lex::{Kind, Token};
use crate::lang::notation;

impl Parser<'_> {
    pub(super) fn advice(&self) -> String {
        let before = self.at.checked_sub(1).and_then(|at| self.tokens.get(at));
        let before_name = before.filter(|_| self.peek().kind == Kind::Name);
        let usual = match self.spelling(0) {
            "=" => "to compare, write `==`",
            "and" => "\"and\" is written `&&`",
            "or" => "\"or\" is written `||`",
            _ if let Some(advice) = self.about_advantage() => return advice,
            _ if let Some(Dice { count: count @ 2.., sides, .. }) = before_name.and_then(Token::dice) => {
                return format!(
                    "`{count}d{sides}dl1` drops the lowest die, `{count}d{sides}kh1` keeps the highest, and \
                     `{count}d{sides} * 2` doubles the sum"
                );
            }
            _ if before_name.is_some_and(|before| before.kind == Kind::Name) => {
                "a name of several words is written with underscores: `gold_piece`"
            }
            _ => "`luckstone show EVENT --rule` prints a built-in rule to go by",
        };
        usual.to_owned()
    }

    /// For `1d20+5 adv`, `adv d20` and `d20 with advantage`.
    fn about_advantage(&self) -> Option<String> {
        let mut lines = self.tokens.split_inclusive(|token| token.kind == Kind::Break);
        let line = lines.find(|line| line[line.len() - 1].span.end >= self.peek().span.end)?;
        let roll = line.iter().find(|token| token.dice().is_some())?;
        line.iter().find_map(|word| notation::advantage(word.span.text(), roll.span.text()))
    }
}
