//! The games: those embedded in the binary, and any that a user's rule files declare.

#[cfg(test)]
mod audit;
pub mod catalogue;
mod embedded;
pub mod library;

use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::lang::ast::{self, Entry, Item};
use crate::lang::{Rulebook, Setting, Table, parse};
use crate::limits::{Limit, Limits};
use crate::text::Load;
use crate::text::names::{Name, advise, fold};
use embedded::Embedded;

#[derive(Debug)]
pub struct Game {
    declared: ast::Game,
    pub base: Option<Arc<Game>>,
    /// The [`spelling`] of each of its names.
    spellings: Vec<String>,
    /// A built-in game's rules, once they are needed.
    book: OnceLock<Result<Arc<Rulebook>>>,
}

impl Game {
    /// The name that results use.
    pub fn name(&self) -> &str {
        &self.declared.name.text
    }

    /// The name as players write it.
    pub fn title(&self) -> &str {
        self.declared.title.as_deref().unwrap_or(self.name())
    }

    pub fn version(&self) -> &str {
        self.declared.version.as_deref().unwrap_or_default()
    }

    pub fn doc(&self) -> String {
        self.declared.doc()
    }

    pub fn is_built_in(&self) -> bool {
        self.declared.name.span.source.built_in
    }

    /// This game, then its base, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |game| game.base.as_deref())
    }

    /// The rules of the nearest built-in game in its lineage.
    pub fn built_in_rules(&self) -> Result<Arc<Rulebook>> {
        if let Some(base) = self.base.as_ref().filter(|_| !self.is_built_in()) {
            return base.built_in_rules();
        }
        let build = || {
            let mut book = Rulebook::new(&Embedded, Some(&embedded::INDEX));
            book.built_in_game = Games::built_in()?.as_row(self);
            for game in self.lineage().collect::<Vec<_>>().into_iter().rev() {
                book.apply(&game.declared.entries, game.name(), &Embedded, &Limits::default())?;
            }
            Ok(Arc::new(book))
        };
        self.book.get_or_init(build).clone()
    }

    fn is_called(&self, spelt: &str) -> bool {
        self.spellings.iter().any(|known| known == spelt)
    }
}

fn names(game: &ast::Game) -> impl Iterator<Item = &str> {
    [&game.name.text].into_iter().chain(&game.title).chain(&game.aliases).map(String::as_str)
}

/// A game's name without what players vary: case, spaces, apostrophes, a leading "NetHack" or "v".
fn spelling(name: &str) -> String {
    let bare: String =
        fold(name).replace(',', ".").chars().filter(|&c| c.is_alphanumeric() || c == '.').collect();
    let bare = bare.strip_prefix("nethack").filter(|rest| !rest.is_empty()).unwrap_or(&bare);
    bare.strip_prefix('v')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(bare)
        .to_owned()
}

/// Whether one spelling is another with a release's number after it, as `3.6.0` or `360` is for `3.6`.
fn is_release(spelt: &str, game: &str) -> bool {
    let (spelt, game) = (spelt.replace('.', ""), game.replace('.', ""));
    let number = spelt.strip_prefix(&game).map(|rest| rest.trim_start_matches(['v', 'x']));
    number.is_some_and(|number| !number.starts_with(char::is_alphabetic))
}

/// Every game in reach of one scenario, and the user's definitions that hold in all of them.
#[derive(Clone, Default)]
pub struct Games {
    list: Vec<Arc<Game>>,
    own_files: Vec<(Arc<Source>, Arc<[Entry]>)>,
}

impl Games {
    pub fn built_in() -> Result<Self> {
        static GAMES: OnceLock<Result<Games>> = OnceLock::new();
        let read = || {
            let (mut games, mut declared) = (Self::default(), Vec::new());
            for source in embedded::game_files() {
                declared.extend(parse::file(&source, &Limits::default())?.games);
            }
            games.declare(declared).map(|()| games)
        };
        GAMES.get_or_init(read).clone()
    }

    /// The built-in games, with what these rule files add.
    pub fn with_rules(sources: &[Arc<Source>], limits: &Limits) -> Result<Self> {
        let (mut games, mut declared) = (Self::built_in()?, Vec::new());
        for source in sources {
            if games.own_files.iter().all(|known| known.0.name != source.name) {
                let file = parse::file(source, limits)?;
                declared.extend(file.games);
                games.own_files.push((Arc::clone(source), file.entries.into()));
            }
        }
        if let Some(game) = declared.get(limits.get(Limit::Nesting) as usize) {
            return Err(limits.exceeded(Limit::Nesting).about("too many games").at(&game.name.span));
        }
        if let Some(orphan) = declared.iter().find(|game| game.base.is_none()) {
            let (name, default) = (&orphan.name, games.default_game()?);
            let advice = match games.find(&name.text) {
                Ok(known) => format!(
                    "to build on it, write `game mine extends \"{}\" {{`; to change every game, take your lines out of the `game` block",
                    known.name()
                ),
                Err(_) => format!("write `game {} extends \"{}\" {{`", name.span.text(), default.name()),
            };
            return Err(name.span.error("this game does not name its base").help(advice));
        }
        games.declare(declared)?;
        Ok(games)
    }

    /// Adds games, each after its base. A user's game hides a built-in one of the same name.
    fn declare(&mut self, mut waiting: Vec<ast::Game>) -> Result<()> {
        while !waiting.is_empty() {
            let is_ready =
                |game: &ast::Game| game.base.as_ref().is_none_or(|base| self.find(&base.text).is_ok());
            let declared = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
            let find = |base: &Name| self.find(&base.text).map_err(|error| error.at(&base.span));
            let base = declared.base.as_ref().map(find).transpose()?;
            let release =
                declared.version.as_ref().map(|version| format!("{} {version}", declared.name.text));
            let spellings: Vec<_> = names(&declared).chain(release.as_deref()).map(spelling).collect();
            if self.list.iter().any(|known| !known.is_built_in() && known.is_called(&spellings[0])) {
                return Err(declared.name.span.error("this game is declared twice").help("rename one"));
            }
            self.list.push(Arc::new(Game { declared, base, spellings, book: OnceLock::new() }));
        }
        Ok(())
    }

    pub fn all(&self) -> &[Arc<Game>] {
        &self.list
    }

    pub fn default_game(&self) -> Result<Arc<Game>> {
        let default = self.list.iter().find(|game| game.declared.is_default && game.is_built_in());
        default.cloned().ok_or_else(|| Diagnostic::new("no game is the default").help("name one with `game`"))
    }

    pub fn find(&self, name: &str) -> Result<Arc<Game>> {
        let spelt = spelling(name);
        if let Some(game) = self.list.iter().rfind(|game| game.is_called(&spelt)) {
            return Ok(Arc::clone(game));
        }
        let error = Diagnostic::new(format!("there is no game \"{name}\""));
        let was_called =
            |game: &&Arc<Game>| game.declared.formerly.iter().any(|old| is_release(&spelt, &spelling(old)));
        let is_its_release = |game: &&Arc<Game>| {
            !game.version().is_empty() && game.spellings.iter().any(|known| is_release(&spelt, known))
        };
        Err(if let Some(game) = self.list.iter().find(was_called) {
            error.help(format!("{name} was released as {}: write \"{}\"", game.title(), game.name()))
        } else if let Some(game) = self.list.iter().rfind(is_its_release) {
            let (title, version) = (game.title(), game.version());
            error.help(format!(
                "the rules of {title} here are those of release {version}, and others may differ; to use them, write \"{}\"",
                game.name()
            ))
        } else {
            error.help_if(advise(name, self.list.iter().map(|game| game.name())))
        })
    }

    /// The definitions in the games that users declare.
    pub fn own_items(&self) -> impl Iterator<Item = &Item> {
        let entries =
            self.list.iter().filter(|game| !game.is_built_in()).flat_map(|game| &game.declared.entries);
        entries.filter_map(|entry| if let Entry::Item(item) = entry { Some(&**item) } else { None })
    }

    /// A game's rules: the built-in ones, the user's files, then the user's own games in its lineage.
    pub fn rules(&self, game: &Game, files: &dyn Load, limits: &Limits) -> Result<Arc<Rulebook>> {
        let mut book = game.built_in_rules()?;
        for (source, entries) in &self.own_files {
            let book = Arc::make_mut(&mut book);
            if book.note_file(source) {
                book.apply(entries, "", files, limits)?;
            }
        }
        let own_games: Vec<_> = game.lineage().take_while(|game| !game.is_built_in()).collect();
        for game in own_games.into_iter().rev() {
            Arc::make_mut(&mut book).apply(&game.declared.entries, game.name(), files, limits)?;
        }
        if !self.own_files.is_empty() {
            let book = Arc::make_mut(&mut book);
            (book.own_game, book.is_users) = (self.as_row(game), !game.is_built_in());
            crate::lang::check_own_rules(book, limits)?;
        }
        Ok(book)
    }

    /// A game as rules see it: a row in a table of all the games, under all their names.
    fn as_row(&self, game: &Game) -> Option<Setting> {
        let all_names = |game: &Arc<Game>| -> Vec<String> {
            names(&game.declared).map(str::to_owned).chain(game.spellings.iter().cloned()).collect()
        };
        let row = self.list.iter().position(|known| std::ptr::eq(&**known, game))?;
        Some(Setting::Row(Table::of_names("games", self.list.iter().map(all_names)), row))
    }
}
