//! A random rule as text.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::generate::{Expr, MOST_PASSES, ROWS, Rule, SHARED, Stmt, Target, WORDS, Word};

impl Display for Word {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(word) => write!(f, "{:?}", WORDS[*word]),
            Self::Var => write!(f, "w"),
            Self::Row(place) => write!(f, "t[{place}]"),
            Self::Choose(parts) => write!(f, "({} ? {} : {})", parts.0, parts.1, parts.2),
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
            Self::Chain(parts) => write!(f, "({} < {} <= {})", parts[0], parts[1], parts[2]),
            Self::Prefix(op, inner) => write!(f, "{op}({inner})"),
            Self::Choose(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
            Self::Primitive(name, arguments) => write!(f, "{name}({})", arguments.iter().join(", ")),
            Self::Luck => write!(f, "luck"),
            Self::IsGame(is_it) => write!(f, "(game == {:?})", if *is_it { "this" } else { "other" }),
            Self::Element(place) => write!(f, "box[{place}]"),
            Self::Listed(parts, place) => write!(f, "[{}][{place}]", parts.iter().join(", ")),
            Self::Compare(op, left, right) => write!(f, "({left} {op} {right})"),
            Self::Picked(word) => write!(f, "({word} in picks)"),
            Self::Held(number) => write!(f, "({number} in box)"),
            Self::Cell(row, false) => write!(f, "t[{row}].number"),
            Self::Cell(row, true) => write!(f, "roll(t[{row}].die)"),
            Self::Match(subject, arms) => {
                let arms = ["..0", "1, 3", "4..", "else"]
                    .iter()
                    .zip(arms)
                    .map(|(fits, arm)| format!("{fits} => {arm}\n"));
                write!(f, "(match ({subject}) {{\n{}}})", arms.collect::<String>())
            }
            Self::MatchWord(word, arms) => {
                write!(f, "(match {word} {{ \"b\" => {}, else => {} }})", arms[0], arms[1])
            }
            Self::Chance(text, ..) => write!(f, "{text}"),
            Self::Pool { name, kept, var } => write!(f, "{name}({kept}, 3, v{var} + rn2(2))"),
            Self::Call(function, argument) => write!(f, "f{function}({argument})"),
        }
    }
}

fn text(block: &[Stmt]) -> String {
    let line = |stmt: &Stmt| match stmt {
        Stmt::Assign(Target::Var(var), op, value) => format!("v{var} {op} {value}"),
        Stmt::Assign(Target::Luck, op, value) => format!("luck {op} {value}"),
        Stmt::Assign(Target::Element(place), op, value) => format!("box[{place}] {op} {value}"),
        Stmt::SetWord(word) => format!("w = {word}"),
        Stmt::Each(body) => format!("for i in box {{\n{}}}", text(body)),
        Stmt::Match(subject, [low, one, other]) => {
            let [low, one, other] = [low, one, other].map(|arm| text(arm));
            format!("match ({subject}) {{\n..0 => {{\n{low}}}\n1 => {{\n{one}}}\nelse => {{\n{other}}}\n}}")
        }
        Stmt::Continue => "continue".to_owned(),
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
        Stmt::Given(condition) => format!("given ({condition})"),
        Stmt::Break => "break".to_owned(),
        Stmt::Return(value) => format!("return {value}"),
    };
    block.iter().map(|stmt| line(stmt) + "\n").collect()
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const LOCALS: &str = "var v1 = 0; var v2 = 0; let i = 0; var box = [0, 1, 2]\n\
            var w = \"a\"; if 0 { w = \"b\"; w = \"c\" }";
        writeln!(
            f,
            "var v{SHARED} = 0\nparam luck: 0..1 = 1\ntable t {{\n| name | number | die | short | group |"
        )?;
        for ((name, group), (number, sides, bonus)) in WORDS.iter().zip(["p", "q", "r"]).zip(ROWS) {
            writeln!(f, "| {name} | {number} | 1d{sides}+{bonus} | it | {group} |")?;
        }
        writeln!(f, "}}\nparam group: [\"p\", \"q\"] = \"q\"")?;
        writeln!(f, "param picks: list of t or short by group = [\"c\", \"it\"]")?;
        for (at, body) in self.functions.iter().enumerate() {
            writeln!(f, "fn f{at}(argument) {{\nvar v0 = argument; {LOCALS}\n{}return v1\n}}", text(body))?;
        }
        let outcomes = "outcome v0; outcome v1; outcome last = v3; outcome held = box[1]; outcome w";
        writeln!(f, "event test {{\nvar v0 = 0; {LOCALS}\n{}{outcomes}\n}}", text(&self.event))
    }
}
