//! Files, games and definitions.
//!
//! ```text
//! file  = {entry | "game" NAME ["extends" NAME] "{" {header | entry} "}"}
//! header= ("title" | "version") WORD | ("aliases" | "formerly") WORD,+ | "default"
//! entry = "include" WORD | "offers" NAME,+ | "renamed" NAME "to" NAME
//!       | ["override" | "amend" | "private"] item
//! item  = "event" NAME "{" {line} "}"
//!       | "fn" NAME "(" NAME,* ")" block | param | ("let" | "var") NAME "=" expr
//!       | "table" NAME ("from" WORD | "{" {ROW} "}") | "kits" NAME "{" {NAME "=" kit} "}"
//! line  = param | "items" NAME [where] | "drop" ("param" | "outcome") NAME,+ | "aim" aim | stmt
//! where = "where" expr
//! ```

use std::sync::Arc;

use itertools::Itertools;

use super::Parser;
use crate::diagnostic::{Result, Span};
use crate::lang::ast::{Body, Change, Entry, Event, File, Form, Game, Item, Name, TableText};
use crate::lang::doc;
use crate::lang::lex::Kind;
use crate::text::names::suggest;
use crate::text::numbers::Comma;
use crate::text::sheet::{Row, Sheet};

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Result<File> {
        let mut file = File::default();
        loop {
            self.skip_breaks();
            if self.peek().kind == Kind::End {
                return Ok(file);
            } else if self.sees("game") {
                file.games.push(self.game()?);
            } else {
                file.entries.push(self.entry()?);
            }
            self.end_of_line()?;
        }
    }

    fn game(&mut self) -> Result<Game> {
        let start = self.bump();
        let mut game = Game {
            name: self.name_or_word()?,
            base: self.after("extends", Self::word)?,
            heading: self.since(&start),
            title: None,
            version: None,
            aliases: Vec::new(),
            formerly: Vec::new(),
            is_default: false,
            entries: Vec::new(),
        };
        self.braces(|parser| parser.game_line(&mut game))?;
        Ok(game)
    }

    fn game_line(&mut self, game: &mut Game) -> Result<()> {
        let text = |parser: &mut Self| Ok(parser.word()?.text);
        if self.eat("title") {
            game.title = Some(text(self)?);
        } else if self.eat("version") {
            game.version = Some(text(self)?);
        } else if self.eat("aliases") {
            game.aliases = self.commas(text)?;
        } else if self.eat("formerly") {
            game.formerly = self.commas(text)?;
        } else if self.eat("default") {
            game.is_default = true;
        } else {
            game.entries.push(self.entry()?);
        }
        Ok(())
    }

    fn entry(&mut self) -> Result<Entry> {
        let start = self.here();
        if self.eat("include") {
            return Ok(Entry::Include(self.word()?));
        }
        if self.eat("offers") {
            return Ok(Entry::Offers(self.commas(Self::name)?));
        }
        if self.eat("renamed") {
            let old = self.name()?;
            self.expect("to")?;
            return Ok(Entry::Renamed { old, new: self.name()? });
        }
        let (is_private, change) = match () {
            () if self.eat("override") => (false, Change::Override),
            () if self.eat("amend") => (false, Change::Amend),
            () => (self.eat("private"), Change::New),
        };
        let (name, body) = self.named_body(&start)?;
        let form = body.form();
        if change == Change::Amend && !matches!(form, Form::Event | Form::Table | Form::Kits) {
            let error = start.error("only an event, a table or kits can be amended");
            return Err(error.help("write `override` to replace it whole"));
        }
        if is_private && form == Form::Param {
            let error = start.error("a parameter cannot be private, since it is there for users to set");
            return Err(error.help("leave out `private`, or make it a `let`"));
        }
        Ok(Entry::Item(Arc::new(Item { name, change, is_private, form, body, span: self.since(&start) })))
    }

    fn named_body(&mut self, start: &Span) -> Result<(Name, Body)> {
        Ok(if self.eat("event") {
            (self.name()?, Body::Event(self.event()?))
        } else if self.eat("fn") {
            let name = self.name()?;
            self.expect("(")?;
            let params = self.until(")", Self::name)?;
            distinct(params.iter().map(|param| (param, &param.text)))?;
            (name, Body::Fn { params, body: self.block()? })
        } else if self.eat("param") {
            let param = self.param(doc::above(start))?;
            (param.name.clone(), Body::Param(param.into()))
        } else if self.eat("let") {
            self.definition().map(|(name, value)| (name, Body::Let(value)))?
        } else if self.eat("var") {
            self.definition().map(|(name, value)| (name, Body::Var(value)))?
        } else if self.eat("table") {
            (self.name()?, Body::Table(self.table()?))
        } else if self.eat("kits") {
            (self.name()?, self.kits()?)
        } else {
            let starts = ["event", "fn", "param", "table", "kits", "game", "override", "amend", "private"];
            let nearest = suggest(self.spelling(0), starts);
            return Err(self.expected("a definition, such as `event` or `fn`").help_if(nearest));
        })
    }

    fn event(&mut self) -> Result<Event> {
        let mut event = Event::default();
        self.braces(|parser| {
            let start = parser.here();
            if parser.spelling(1) != "." && parser.eat("param") {
                let doc = doc::above(&start);
                event.params.extend(parser.commas(|parser| parser.param(doc.clone()))?);
            } else if parser.eat_keyword("items") {
                event.items = Some((parser.name()?, parser.after("where", Self::expr)?));
            } else if parser.eat_keyword("aim") {
                if event.aim.replace(parser.aim()?.into()).is_some() {
                    let error = start.error("this event has an aim already");
                    return Err(error.help("keep one; to weigh two things, aim at an outcome that adds them"));
                }
                if !matches!(parser.peek().kind, Kind::Break | Kind::Symbol("}")) {
                    return Err(super::choice::misworded(&parser.peek().span));
                }
            } else if parser.sees("drop") && matches!(parser.spelling(1), "param" | "outcome") {
                parser.bump();
                let dropped = match parser.bump().text() {
                    "param" => &mut event.dropped_params,
                    _ => &mut event.dropped_outcomes,
                };
                dropped.extend(parser.commas(Self::name)?);
            } else {
                event.body.push(parser.stmt()?);
            }
            Ok(())
        })?;
        distinct(event.params.iter().map(|param| (&param.name, &param.name.key)))?;
        Ok(event)
    }

    fn table(&mut self) -> Result<TableText> {
        if self.eat("from") {
            return Ok(TableText::File(self.word()?));
        }
        let start = self.here();
        let mut rows = self.braces(Self::row)?.into_iter().flatten();
        let Some(header) = rows.next() else {
            return Err(start.error("this table has no header").help("begin with `| name | ... |`"));
        };
        Ok(TableText::Inline(Sheet::new(header, rows.collect(), Comma::Thousands)?))
    }

    /// A line of a table; none if it only rules off the header.
    fn row(&mut self) -> Result<Option<Row>> {
        if self.peek().kind != Kind::TableRow {
            return Err(self.expected("a row on a line of its own, like `| name | 3 |`"));
        }
        let span = self.bump();
        let line = &span.text().trim_end()[1..];
        let is_rule = line.chars().all(|c| "|-: ".contains(c));
        let cells =
            line.strip_suffix('|').unwrap_or(line).split('|').map(|cell| cell.trim().to_owned()).collect();
        Ok((!is_rule).then_some(Row { cells, span }))
    }

    fn kits(&mut self) -> Result<Body> {
        let kits = self.braces(|parser| {
            let name = parser.name()?;
            parser.expect("=")?;
            Ok((name, parser.kit()?))
        })?;
        distinct(kits.iter().map(|(name, _)| (name, &name.key)))?;
        Ok(Body::Kits(kits))
    }
}

/// Refuses the second of two names with one key.
fn distinct<'a>(names: impl Iterator<Item = (&'a Name, &'a String)>) -> Result<()> {
    match names.duplicates_by(|name| name.1).next() {
        Some((twin, _)) => {
            Err(twin.span.error(format!("`{}` is declared twice", twin.text)).help("rename one"))
        }
        None => Ok(()),
    }
}
