//! Random rules in the kernel of the language, and their text.

use std::fmt::{self, Display, Formatter};

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// Every function and the event have variables `v0` to `v2`. `v3` is shared between them.
pub const VARS: usize = 4;
pub const SHARED: usize = 3;
/// A `while` loop's own counter ends it after this many passes.
pub const MOST_PASSES: i32 = 3;

pub enum Expr {
    Int(i32),
    Var(usize),
    /// The counter of the innermost `for`; 0 outside any.
    Counter,
    Infix(&'static str, Box<Expr>, Box<Expr>),
    Prefix(&'static str, Box<Expr>),
    Choose(Box<[Expr; 3]>),
    Primitive(&'static str, Vec<Expr>),
    Call(usize, Box<Expr>),
}

pub enum Stmt {
    Assign(usize, &'static str, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    For(Expr, Expr, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    /// A kit of so many equally likely words, one of which adds to a variable.
    Draw {
        options: u32,
        var: usize,
    },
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
    let opening = (0..2).map(|var| Stmt::Assign(var, "=", maker.die())).collect::<Vec<_>>();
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
        match self.below(if depth == 0 { 9 } else { 16 }) {
            0..=1 if in_loop && depth < 2 => Stmt::Break,
            2..=3 if self.in_function && depth < 2 => Stmt::Return(self.expr(1)),
            4 if self.below(3) == 0 => {
                Stmt::Draw { options: self.one_of(&[2, 3, 5]), var: self.below(VARS as u32) }
            }
            0..=8 => {
                Stmt::Assign(self.below(VARS as u32), self.one_of(&["=", "+=", "+=", "-="]), self.expr(2))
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
            _ => Stmt::While(self.condition(), self.block(depth - 1, true)),
        }
    }

    fn die(&mut self) -> Expr {
        Expr::Primitive(self.one_of(&["rn2", "rnd"]), vec![Expr::Int(self.one_of(&[2, 2, 3, 5]))])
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
        match self.below(if depth == 0 { 9 } else { 24 }) {
            0 if self.below(4) == 0 => {
                Expr::Int(self.one_of(&[200, -32768, 32767, 70_000, 1 << 30, i32::MAX, i32::MIN]))
            }
            0..=2 => Expr::Int(self.one_of(&[-3, -1, 1, 1, 2, 3, 7])),
            3..=6 => Expr::Var(self.below(VARS as u32)),
            7 => Expr::Counter,
            8 => self.die(),
            9..=16 => {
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
            _ if self.functions > 0 => Expr::Call(self.below(self.functions as u32), inner(self).into()),
            _ => Expr::Primitive("abs", vec![inner(self)]),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(f, "({number})"),
            Self::Var(var) => write!(f, "v{var}"),
            Self::Counter => write!(f, "i"),
            Self::Infix(op, left, right) => write!(f, "({left} {op} {right})"),
            Self::Prefix(op, inner) => write!(f, "{op}({inner})"),
            Self::Choose(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
            Self::Primitive(name, arguments) => {
                write!(f, "{name}({})", arguments.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Call(function, argument) => write!(f, "f{function}({argument})"),
        }
    }
}

fn text(block: &[Stmt]) -> String {
    let line = |stmt: &Stmt| match stmt {
        Stmt::Assign(var, op, value) => format!("v{var} {op} {value}"),
        Stmt::If(condition, then, otherwise) => {
            format!("if {condition} {{\n{}}} else {{\n{}}}", text(then), text(otherwise))
        }
        Stmt::For(first, last, body) => format!("for i in {first}..{last} {{\n{}}}", text(body)),
        Stmt::While(condition, body) => {
            format!(
                "var passes = 0\nwhile passes < {MOST_PASSES} && {condition} {{\npasses += 1\n{}}}",
                text(body)
            )
        }
        Stmt::Draw { options, var } => {
            let words: Vec<_> = (0..*options).map(|option| format!("\"w{option}\"")).collect();
            format!("draw word from [{}] {{ if word == \"w0\" {{ v{var} += 2 }} }}", words.join(", "))
        }
        Stmt::Break => "break".to_owned(),
        Stmt::Return(value) => format!("return {value}"),
    };
    block.iter().map(|stmt| line(stmt) + "\n").collect()
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const LOCALS: &str = "var v1 = 0; var v2 = 0; let i = 0";
        writeln!(f, "var v{SHARED} = 0")?;
        for (at, body) in self.functions.iter().enumerate() {
            writeln!(f, "fn f{at}(argument) {{\nvar v0 = argument; {LOCALS}\n{}return v1\n}}", text(body))?;
        }
        let outcomes = "outcome v0; outcome v1; outcome last = v3";
        writeln!(f, "event test {{\nvar v0 = 0; {LOCALS}\n{}{outcomes}\n}}", text(&self.event))
    }
}
