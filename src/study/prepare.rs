//! From a point to the programs that the engines run.

use super::Study;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Fault, FaultKind, Halt, Output, Plays, Program, Site, SiteId, Stmt};
use crate::lang::{self, Lowered, Setting};
use crate::scenario::{Claimed, Point, Repetition, Sweep};
use crate::simulate::single::{self, Recorder, Roll};
use crate::simulate::{BLOCK, Simulator, Stream};
use crate::text::names::fold;

/// The most draws that a trace keeps.
const MOST_TRACED: usize = 10_000;
/// The generator of a trial that is played on its own. No counted trial draws from it.
const ALONE: u64 = u32::MAX as u64;

#[derive(Debug)]
pub struct Prepared {
    /// One play of the event.
    pub(super) play: Program,
    pub(super) plays: Plays,
    /// A whole trial.
    pub(super) trial: Program,
    /// Which of the scenario's sweeps it belongs to.
    pub(super) sweep: usize,
    pub(super) settings: Vec<Option<Setting>>,
    /// The event, the game and the parameters, whatever their order or spelling.
    pub(super) identity: String,
    /// For each of the scenario's claims.
    pub(super) claims: Vec<Option<Claimed>>,
}

impl Prepared {
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        self.trial.outputs.iter().map(|output| output.name.as_str())
    }
}

/// One trial, draw by draw.
pub struct Trace {
    pub rolls: Vec<(Span, Roll)>,
    pub is_cut_short: bool,
    /// Each outcome's value, and whether `given` keeps the trial; or the error that ended it.
    pub end: Result<(Vec<(String, i32)>, bool)>,
}

impl Study<'_> {
    pub fn prepare(&self, point: &Point) -> Result<Prepared> {
        let (scenario, question) = (self.scenario, &point.sweep.question);
        let Lowered { program: mut play, settings, done } =
            lang::lower(question, &point.given, &self.settings.limits)
                .map_err(|error| error.at(&scenario.span))?;

        let mut site = |span: &Span| {
            play.sites.push(Site { span: span.clone(), label: None });
            SiteId(play.sites.len() as u32 - 1)
        };
        let plays = match (&scenario.repetition, done.zip(question.extras.until.as_ref())) {
            (Repetition::Repeat(times, span), _) => Plays::Repeat { times: *times, site: site(span) },
            (Repetition::Until { max_tries }, Some((done, until))) => {
                Plays::Until { done, max_tries: *max_tries, site: site(&until.span) }
            }
            _ => Plays::Once,
        };
        for item in scenario.named_outcomes().filter_map(|name| question.signature.item(&name.key)) {
            if play.outputs.iter().all(|output| output.name != item) {
                play.body.push(Stmt::Set(play.vars, Expr::Const(0)));
                play.outputs.push(Output { name: item.to_owned(), var: play.vars });
                play.vars += 1;
            }
        }
        let is_wanted = |output: &Output| {
            scenario.only.is_empty() || scenario.only.iter().any(|name| name.key == fold(&output.name))
        };
        play.outputs.retain(is_wanted);
        let trial = plays.unfold(&play);

        let params = &question.signature.params;
        let mut named: Vec<_> = params
            .iter()
            .zip(&settings)
            .filter_map(|(param, value)| Some(format!("{}={}", param.name.key, value.as_ref()?)))
            .collect();
        named.sort();
        let identity = format!("{};{};{}", scenario.event, point.sweep.game.name(), named.join(";"));
        let setting = |name: &lang::ast::Name| settings[question.signature.param(&name.key)?].clone();
        let claims = scenario.claims.iter().map(|claim| claim.at(setting)).collect::<Result<_>>()?;
        let sweep =
            scenario.sweeps.iter().position(|sweep| std::ptr::eq(sweep, point.sweep)).unwrap_or_default();
        Ok(Prepared { play, plays, trial, sweep, settings, identity, claims })
    }

    pub fn sweep(&self, prepared: &Prepared) -> &Sweep {
        &self.scenario.sweeps[prepared.sweep]
    }

    pub(super) fn stream(&self, prepared: &Prepared) -> Stream {
        Stream::new(self.settings.seed, &prepared.identity)
    }

    pub(super) fn simulator<'p>(&'p self, prepared: &'p Prepared) -> Simulator<'p> {
        Simulator::new(&prepared.trial, self.stream(prepared), &self.settings.limits, self.cancel)
    }

    pub(super) fn explain(&self, halt: Halt, prepared: &Prepared) -> crate::diagnostic::Diagnostic {
        let extras = &self.sweep(prepared).question.extras;
        let condition = match halt {
            Halt::NeverKept => extras.given.as_ref(),
            Halt::NeverDone => extras.until.as_ref(),
            _ => None,
        };
        let advice = match (halt, prepared.plays) {
            (
                Halt::Fault(Fault { kind: FaultKind::TooManyPasses, site }),
                Plays::Repeat { site: own, .. } | Plays::Until { site: own, .. },
            ) if site == own => Some(
                "each play is a pass, even one that `given` rejects; for a rare `until`, set `max_tries`"
                    .to_owned(),
            ),
            _ => None,
        };
        halt.explain(&prepared.trial, &self.settings.limits)
            .help_if(advice)
            .at(condition.map_or(&self.scenario.span, |condition| &condition.span))
    }

    /// Plays the event once, to catch a loop that never ends. The simulator would run thousands of
    /// trials up to the limit side by side, and the solver would spend its whole budget.
    pub(super) fn check_loops(&self, prepared: &Prepared) -> Result<(), Halt> {
        // The seed is fixed, so that whether a point can be solved does not depend on it.
        let generator = Stream::new(0, &prepared.identity).generator(0, ALONE);
        let mut roller = Recorder { generator, rolls: Vec::new(), most_rolls: 0 };
        match single::play(&prepared.play, &mut roller, &self.settings.limits) {
            Err(halt @ Halt::Fault(Fault { kind: FaultKind::TooManyPasses, .. })) => Err(halt),
            _ => Ok(()),
        }
    }

    /// Plays a point's trials again, and hands on the first `kept` of them a block at a time,
    /// as a list of values for each outcome. They are the very trials that were counted.
    pub fn replay(
        &self,
        prepared: &Prepared,
        kept: u64,
        mut receive: impl FnMut(&[Vec<i32>]) -> Result<()>,
    ) -> Result<()> {
        let (simulator, trials) = (self.simulator(prepared), self.settings.trials);
        let mut handed_on = 0;
        for block in 0..trials.div_ceil(BLOCK) {
            if handed_on >= kept {
                break;
            }
            let lists = simulator.list(block, trials).map_err(|halt| self.explain(halt, prepared))?;
            handed_on += lists.first().map_or(kept, |list| list.len() as u64);
            receive(&lists)?;
        }
        Ok(())
    }

    /// Plays one trial on its own. It is not among those that a run counts.
    pub fn trace(&self, prepared: &Prepared) -> Trace {
        let (program, generator) = (&prepared.trial, self.stream(prepared).generator(0, ALONE));
        let mut recorder = Recorder { generator, rolls: Vec::new(), most_rolls: MOST_TRACED };
        let end = single::play(program, &mut recorder, &self.settings.limits).map(|vars| {
            let outcomes = program.outputs.iter().map(|output| (output.name.clone(), vars[output.var]));
            (outcomes.collect(), program.keep.is_none_or(|keep| vars[keep] != 0))
        });
        Trace {
            is_cut_short: recorder.rolls.len() == MOST_TRACED,
            rolls: recorder
                .rolls
                .into_iter()
                .map(|roll| (program.sites[roll.site.0 as usize].span.clone(), roll))
                .collect(),
            end: end.map_err(|halt| self.explain(halt, prepared)),
        }
    }
}
