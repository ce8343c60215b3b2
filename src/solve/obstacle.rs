//! What kept an outcome from being solved, in words that help to rewrite the rule.

use crate::distribution::{Distribution, Outline};
use crate::ir::{Program, SiteId};
use crate::limits::{Limit, Limits};

/// The most characters of a rule that a message quotes.
const MOST_QUOTED: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// A loop, and how many variables it changes from one pass to the next.
    Loop { site: SiteId, carried: usize },
    /// One expression with draws in it.
    Draw,
    /// Variables that must be followed together.
    Combinations,
    /// The far tail of a loop, on which a figure depends.
    Tail,
    /// The total of a `repeat`.
    Total,
    /// The outcome's own values.
    Rows,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    pub limit: Limit,
    pub cause: Cause,
}

/// An output whose distribution is too big to list.
#[derive(Clone, Debug, PartialEq)]
pub struct Unlisted {
    pub obstacle: Obstacle,
    /// What is known of it all the same.
    pub outline: Option<Outline>,
}

pub type Answer = Result<Distribution, Unlisted>;

impl Obstacle {
    /// What was too big, and what would make it smaller.
    pub fn advice(&self, program: &Program) -> String {
        let is_built_in =
            |site: SiteId| program.sites.get(site.0 as usize).is_some_and(|site| site.span.source.built_in);
        match self.cause {
            // Whoever asks about a built-in event has no rule to rewrite.
            Cause::Loop { site, .. } if is_built_in(site) => {
                "it can go in too many ways to follow them all".into()
            }
            Cause::Loop { site, carried } => {
                let text = program.sites.get(site.0 as usize).map_or("", |site| site.span.text());
                let head = text.split(['{', '\n']).next().unwrap_or_default().trim();
                let head: String = head.chars().take(MOST_QUOTED).collect();
                match carried {
                    0 | 1 => format!(
                        "the loop `{head}` goes through too many values; fewer passes or smaller numbers would help"
                    ),
                    _ => format!(
                        "the loop `{head}` carries {carried} variables, whose values multiply; fewer passes, \
                         fewer variables, or a cap on each with `min` would help"
                    ),
                }
            }
            Cause::Draw => {
                "a draw has too many values; smaller dice, or counting in larger units, would help".into()
            }
            Cause::Combinations => "too many combinations of values are needed at once; using each draw up \
                before making the next, or counting in larger units, would help"
                .into(),
            Cause::Tail => {
                "its figures depend on the rarest runs of a loop; a less extreme threshold would help".into()
            }
            Cause::Total => {
                "the total of the plays has too many values; counting in larger units would help".into()
            }
            Cause::Rows => "the outcome has too many values to list".into(),
        }
    }

    /// The advice, with the limit that was passed and how to raise it.
    pub fn explain(&self, program: &Program, limits: &Limits) -> String {
        format!("{} ({})", self.advice(program), limits.exceeded(self.limit).one_line())
    }
}
