//! Random rules, in every form of the language that the engines come to see.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// Every function and the event have variables `v0` to `v2`. `v3` is shared between them.
pub const VARS: usize = 4;
pub const SHARED: usize = 3;
/// Each also has a word `w` and an array `box` of this length, and the table `t` has as many rows.
pub const WORDS: [&str; 3] = ["a", "b", "c"];
/// The cells of `t`: a number, and the sides and bonus of a die.
pub const ROWS: [(i32, i32, i32); 3] = [(7, 2, 0), (-2, 3, 1), (40_000, 1, 5)];
/// A `while` loop's own counter ends it after this many passes.
pub const MOST_PASSES: i32 = 3;

pub enum Expr {
    Int(i32),
    Var(usize),
    /// The counter of the innermost `for`; 0 outside any.
    Counter,
    Infix(&'static str, Box<Expr>, Box<Expr>),
    /// `a < b <= c`.
    Chain(Box<[Expr; 3]>),
    Prefix(&'static str, Box<Expr>),
    Choose(Box<[Expr; 3]>),
    Primitive(&'static str, Vec<Expr>),
    Call(usize, Box<Expr>),
    /// The parameter `luck`, which every function sees.
    Luck,
    IsGame(bool),
    Element(Box<Expr>),
    /// A list, and the place at which it is read.
    Listed(Vec<Expr>, Box<Expr>),
    Compare(&'static str, Word, Word),
    /// Whether a word is in the parameter `picks`, a list that holds the last two rows of `t`.
    Picked(Word),
    /// Whether a number is in `box`.
    Held(Box<Expr>),
    /// The number in a row of `t`, or with `true` a roll of its die.
    Cell(Word, bool),
    /// Arms for up to 0, for 1 and 3, and for 4 or more. Without the last arm, 2 is an error.
    Match(Box<Expr>, Vec<Expr>),
    MatchWord(Word, Box<[Expr; 2]>),
    /// A decimal chance, and the faces out of so many that it comes to.
    Chance(&'static str, u32, u32),
    /// The best or worst so many of three draws, each of a variable plus a die.
    Pool {
        name: &'static str,
        kept: usize,
        var: usize,
    },
}

pub enum Word {
    Fixed(usize),
    Var,
    /// The row of `t` at a place.
    Row(Box<Expr>),
    Choose(Box<(Expr, Word, Word)>),
}

pub enum Target {
    Var(usize),
    Luck,
    Element(Expr),
}

pub enum Stmt {
    SetWord(Word),
    /// `for i in box`.
    Each(Vec<Stmt>),
    Match(Expr, [Vec<Stmt>; 3]),
    Continue,
    Assign(Target, &'static str, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    For(Expr, Expr, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    /// A kit of so many equally likely words, one of which adds to a variable.
    Draw {
        options: u32,
        var: usize,
    },
    Given(Expr),
    Break,
    Return(Expr),
}

pub struct Rule {
    /// Each may call those before it. Its argument is `v0`, and it ends by returning `v1`.
    pub functions: Vec<Vec<Stmt>>,
    pub event: Vec<Stmt>,
}

pub fn rule(generator: &mut Pcg64Mcg) -> Rule {
    let mut maker = Maker { generator, functions: 0, in_function: true };
    let mut functions = Vec::new();
    for _ in 0..maker.below(3) {
        functions.push(maker.block(2, false));
        maker.functions += 1;
    }
    maker.in_function = false;
    let opening = (0..2).map(|var| Stmt::Assign(Target::Var(var), "=", maker.die())).collect::<Vec<_>>();
    Rule { functions, event: opening.into_iter().chain(maker.block(3, false)).collect() }
}

struct Maker<'g> {
    generator: &'g mut Pcg64Mcg,
    functions: usize,
    in_function: bool,
}

impl Maker<'_> {
    fn below(&mut self, bound: u32) -> usize {
        self.generator.random_range(0..bound) as usize
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(self.generator).unwrap()
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> Vec<Stmt> {
        (0..1 + self.below(3)).map(|_| self.stmt(depth, in_loop)).collect()
    }

    fn stmt(&mut self, depth: u32, in_loop: bool) -> Stmt {
        match self.below(if depth == 0 { 9 } else { 18 }) {
            0 if in_loop && depth < 2 => Stmt::Break,
            1 if in_loop && depth < 2 => Stmt::Continue,
            5 => Stmt::SetWord(self.word(2)),
            2..=3 if self.in_function && depth < 2 => Stmt::Return(self.expr(1)),
            4 if self.below(3) == 0 => {
                Stmt::Draw { options: self.one_of(&[2, 3, 5]), var: self.below(VARS as u32) }
            }
            6 if self.below(2) == 0 => Stmt::Given(self.condition()),
            0..=8 => {
                let target = match self.below(8) {
                    0 => Target::Luck,
                    1 | 2 => Target::Element(self.place(1)),
                    _ => Target::Var(self.below(VARS as u32)),
                };
                Stmt::Assign(target, self.one_of(&["=", "+=", "+=", "-=", "*="]), self.expr(2))
            }
            9..=12 => {
                let otherwise = if self.below(2) == 0 { self.block(depth - 1, in_loop) } else { Vec::new() };
                Stmt::If(self.condition(), self.block(depth - 1, in_loop), otherwise)
            }
            13..=14 => {
                let last = match self.below(3) {
                    0 => Expr::Int(self.one_of(&[0, 2, 7])),
                    _ => Expr::Primitive("min", vec![self.expr(1), Expr::Int(3)]),
                };
                Stmt::For(Expr::Int(self.one_of(&[0, 1])), last, self.block(depth - 1, true))
            }
            15 => Stmt::Each(self.block(depth - 1, true)),
            16 => Stmt::Match(self.expr(1), [(); 3].map(|()| self.block(depth - 1, in_loop))),
            _ => Stmt::While(self.condition(), self.block(depth - 1, true)),
        }
    }

    fn die(&mut self) -> Expr {
        Expr::Primitive(self.one_of(&["rn2", "rnd"]), vec![Expr::Int(self.one_of(&[2, 2, 3, 5]))])
    }

    /// An index, which now and then is out of range.
    fn place(&mut self, depth: u32) -> Expr {
        match self.below(8) {
            0 => self.expr(0),
            1..=3 => Expr::Primitive("rn2", vec![Expr::Int(3)]),
            _ => Expr::Primitive("clamp", vec![self.expr(depth), Expr::Int(0), Expr::Int(2)]),
        }
    }

    fn word(&mut self, depth: u32) -> Word {
        match self.below(if depth == 0 { 2 } else { 4 }) {
            0 => Word::Fixed(self.below(3)),
            1 => Word::Var,
            2 => Word::Row(self.place(0).into()),
            _ => Word::Choose((self.expr(depth - 1), self.word(depth - 1), self.word(depth - 1)).into()),
        }
    }

    /// An expression that is more than arithmetic and dice.
    fn look_up(&mut self, depth: u32) -> Expr {
        let some = |maker: &mut Self, count| (0..count).map(|_| maker.expr(depth)).collect::<Vec<_>>();
        match self.below(14) {
            12 => Expr::Picked(self.word(1)),
            13 => Expr::Held(self.expr(depth).into()),
            0 => Expr::Luck,
            1 => Expr::IsGame(self.below(2) == 0),
            2 | 3 => Expr::Element(self.place(depth).into()),
            4 => Expr::Listed(some(self, 3), self.place(depth).into()),
            5 => Expr::Compare(self.one_of(&["==", "!="]), self.word(1), self.word(1)),
            6 => Expr::Cell(self.word(1), self.below(2) == 0),
            7 => {
                let arms = self.one_of(&[3, 4, 4, 4]);
                Expr::Match(self.expr(depth).into(), some(self, arms))
            }
            8 => Expr::MatchWord(self.word(1), [self.expr(depth), self.expr(depth)].into()),
            9 => {
                let (text, above, below) = self.one_of(&[("percent(37.5)", 3, 8), ("one_in(2.5)", 2, 5)]);
                Expr::Chance(text, above, below)
            }
            10 => Expr::Pool {
                name: self.one_of(&["highest", "lowest"]),
                kept: self.below(4),
                var: self.below(2),
            },
            _ => Expr::Primitive("sqrt", vec![Expr::Primitive("max", vec![self.expr(depth), self.expr(0)])]),
        }
    }

    fn condition(&mut self) -> Expr {
        let (left, right) = (
            Expr::Var(self.below(2)),
            if self.below(2) == 0 { Expr::Int(self.one_of(&[1, 2])) } else { self.expr(1) },
        );
        if self.below(4) == 0 {
            self.expr(2)
        } else {
            Expr::Infix(self.one_of(&["<", ">=", "==", "!="]), left.into(), right.into())
        }
    }

    fn expr(&mut self, depth: u32) -> Expr {
        let inner = |maker: &mut Self| maker.expr(depth - 1);
        match self.below(if depth == 0 { 9 } else { 32 }) {
            0 if self.below(4) == 0 => {
                Expr::Int(self.one_of(&[200, -32768, 32767, 70_000, 1 << 30, i32::MAX, i32::MIN]))
            }
            0..=2 => Expr::Int(self.one_of(&[-3, -1, 1, 1, 2, 3, 7])),
            3..=6 => Expr::Var(self.below(VARS as u32)),
            7 => Expr::Counter,
            8 => self.die(),
            16 => Expr::Chain([inner(self), inner(self), inner(self)].into()),
            9..=15 => {
                let op = self.one_of(&[
                    "+", "+", "-", "*", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "&&", "||",
                ]);
                Expr::Infix(op, inner(self).into(), inner(self).into())
            }
            17 => Expr::Prefix(self.one_of(&["-", "!"]), inner(self).into()),
            18 => Expr::Choose([inner(self), inner(self), inner(self)].into()),
            19 => Expr::Primitive(self.one_of(&["min", "max"]), vec![inner(self), inner(self)]),
            20 => {
                let mut small =
                    |low| Expr::Primitive("clamp", vec![inner(self), Expr::Int(low), Expr::Int(3)]);
                let arguments = vec![small(0), small(1)];
                Expr::Primitive(self.one_of(&["d", "d", "rn1"]), arguments)
            }
            21..=28 => self.look_up(depth - 1),
            _ if self.functions > 0 => Expr::Call(self.below(self.functions as u32), inner(self).into()),
            _ => Expr::Primitive("abs", vec![inner(self)]),
        }
    }
}
