//! A program, with all that is worked out about it before it is played.

use super::costs::Costs;
use super::layout::Layout;
use super::tuning::Tuning;
use crate::ir::Program;
use crate::ir::flow::{self, Block};

pub struct Script<'p> {
    pub program: &'p Program,
    pub body: Block<'p>,
    pub costs: Costs,
    pub layout: Layout,
    pub tuning: Tuning,
}

impl<'p> Script<'p> {
    pub fn new(program: &'p Program, tuning: Tuning) -> Self {
        let mut body = flow::annotate(&program.body, program.results());
        let layout = Layout::new(program, &mut body, tuning);
        Self { program, costs: Costs::of(&body, &layout), body, layout, tuning }
    }
}
