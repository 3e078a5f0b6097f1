//! Finds the cheapest instructions for a formula.
//!
//! The goals that a formula leads to make a graph with cycles, since a value may be widened and narrowed again. It grows
//! from the root, most promising path first, until no path can beat the best plan so far. The costs of its goals, in each layout,
//! are lowered until none falls.

use super::catalogue::{Holder, Variable};
use super::cost;
use super::formula::{Formulas, Node, Origin};
use super::layout::DEALS;
use super::lift::Lifted;
use super::ways::{Goal, Way, Ways};
use crate::rewrite::Cost;
use bittracker::mir::Function;
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Cpu, OperandInfo};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

/// How many goals get all their ways. The others get only those of the original code.
const GOALS: usize = 60;
/// How often the costs of all goals are worked out at most.
const ROUNDS: usize = 32;
/// What each node of a formula is guessed to cost.
const PER_NODE: Cost = 150;
const UNREACHED: Cost = Cost::MAX / 8;

/// The cheapest way to each goal that has been reached, with each number of deals. A constant or an input needs none.
pub(super) type Plan = FxHashMap<(Goal, u32), Way>;

/// What a plan depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Problem {
    goal: Goal,
    deals: u32,
    lanes: u32,
    hoists: bool,
}

pub(super) struct Search {
    cpu: Cpu,
    ways: Ways,
    plans: FxHashMap<Problem, Option<Rc<Plan>>>,
}

struct Graph {
    problem: Problem,
    cpu: Cpu,
    vertices: Vec<Vertex>,
    positions: FxHashMap<Goal, usize>,
    /// Vertices that have no edges yet, each between a guess at what a plan through it costs, and about the least that it can.
    frontier: BinaryHeap<Reverse<(Cost, usize, Cost)>>,
}

struct Vertex {
    goal: Goal,
    edges: Option<Vec<Edge>>,
    /// By the number of deals: the cost, and the edge that has it.
    best: [(Cost, Option<usize>); DEALS],
}

struct Edge {
    way: Way,
    price: Cost,
    /// The vertex of each of its [vectors](Way::vectors), and the further deals of that.
    inputs: SmallVec<[(usize, u32); 3]>,
}

impl Search {
    pub fn new(function: &Function) -> Self {
        Self { cpu: function.attributes().cpu, ways: Ways::new(function), plans: FxHashMap::default() }
    }

    pub fn plan(
        &mut self,
        formulas: &mut Formulas,
        lifted: &Lifted,
        goal: Goal,
        deals: u32,
        hoists: bool,
    ) -> Option<Rc<Plan>> {
        let problem = Problem { goal, deals, lanes: lifted.lanes, hoists };
        if let Some(known) = self.plans.get(&problem) {
            return known.clone();
        }
        let mut graph = self.graph(formulas, lifted, problem);
        let plan = (graph.lower_costs() < UNREACHED).then(|| Rc::new(graph.plan()));
        self.plans.insert(problem, plan.clone());
        plan
    }

    fn graph(&mut self, formulas: &mut Formulas, lifted: &Lifted, problem: Problem) -> Graph {
        let widths = lifted
            .precedents
            .iter()
            .map(|it| it.reading.width)
            .chain(lifted.leaves.iter().map(|it| it.layout.width));
        let widest = widths.chain([problem.goal.width, 16]).max().unwrap_or(32);
        let (vertices, positions, frontier) = Default::default();
        let mut graph = Graph { problem, cpu: self.cpu, vertices, positions, frontier };
        let root = graph.vertex(formulas, problem.goal);
        graph.frontier.push(Reverse((0, root, graph.least(formulas, root))));
        let (mut count, mut bound) = (0_usize, graph.lower_costs());
        while let Some(Reverse((_, at, distance))) = graph.frontier.pop() {
            if distance >= bound {
                continue;
            }
            let Vertex { goal, edges: None, .. } = graph.vertices[at] else { continue };
            let mut ways: Vec<Way> =
                lifted.precedents.iter().flat_map(|it| self.ways.like(formulas, it, goal)).collect();
            if count < GOALS || formulas[goal.formula].size == 1 {
                ways.extend_from_slice(&self.ways.all(formulas, goal));
            }
            ways.retain(|way| {
                way.form.lanes <= problem.lanes && way.vectors().all(|it| it.0.width <= widest)
            });
            graph.grow(formulas, at, ways, distance);
            count += 1;
            if count.is_power_of_two() || count <= GOALS && count.is_multiple_of(12) {
                bound = graph.lower_costs();
            }
        }
        log::trace!(target: "hvx", "{count} goals");
        graph
    }
}

impl Graph {
    fn vertex(&mut self, formulas: &Formulas, goal: Goal) -> usize {
        *self.positions.entry(goal).or_insert_with(|| {
            let mut vertex = Vertex { goal, edges: None, best: [(UNREACHED, None); DEALS] };
            let origin = if goal.is_predicate { Origin::Predicate } else { Origin::Vector };
            match *formulas.node(goal.formula) {
                Node::Const(_) => {
                    (vertex.best, vertex.edges) =
                        ([(cost::constant(self.problem.hoists), None); DEALS], Some(Vec::new()))
                }
                Node::Input(input) if (input.origin, input.layout.width) == (origin, goal.width) => {
                    vertex.best[input.layout.deals as usize].0 = 0;
                }
                _ => {}
            }
            self.vertices.push(vertex);
            self.vertices.len() - 1
        })
    }

    /// What the goal at `at` costs at least: an instruction for each of its registers, unless it is there already.
    fn least(&self, formulas: &Formulas, at: usize) -> Cost {
        let goal = self.vertices[at].goal;
        let is_free = match formulas.node(goal.formula) {
            Node::Input(input) => input.layout.width == goal.width,
            _ => formulas[goal.formula].is_invariant,
        };
        if is_free {
            0
        } else {
            cost::LEAST * (self.problem.lanes * goal.width / self.cpu.vector_bits) as Cost
        }
    }

    fn grow(&mut self, formulas: &Formulas, at: usize, ways: Vec<Way>, distance: Cost) {
        let (goal, mut edges) = (self.vertices[at].goal, Vec::with_capacity(ways.len()));
        for way in ways {
            let inputs: SmallVec<[_; 3]> =
                way.vectors().map(|(goal, deals)| (self.vertex(formulas, goal), deals)).collect();
            let price = self.price(formulas, goal, &way);
            let rest: Cost = inputs.iter().map(|input| self.least(formulas, input.0)).sum();
            let further = distance - self.least(formulas, at) + price + rest;
            let size = |input: &(usize, u32)| {
                Cost::from(formulas[self.vertices[input.0].goal.formula].size.min(64)) - 1
            };
            let work = inputs.iter().map(size).sum::<Cost>() * PER_NODE;
            let unseen = inputs.iter().filter(|input| self.vertices[input.0].edges.is_none());
            self.frontier.extend(unseen.map(|input| Reverse((further + work, input.0, further))));
            edges.push(Edge { way, price, inputs });
        }
        self.vertices[at].edges = Some(edges);
    }

    /// The price of `way` for all the lanes. A constant accumulator must be copied each time.
    fn price(&self, formulas: &Formulas, goal: Goal, way: &Way) -> Cost {
        let operands = HEXAGON.info(way.form.opcode).operands;
        let is_copied = |(variable, goal): (&Variable, &Goal)| match variable.holder {
            Holder::Vectors { registers, .. } => {
                formulas[goal.formula].is_invariant
                    && matches!(operands[registers[0].0], OperandInfo::Reg { tied: Some(_), .. })
            }
            Holder::Scalar { .. } => false,
        };
        let copies = way.form.variables.iter().zip(&way.goals).any(is_copied);
        let each = cost::of(way.form.opcode, &self.cpu)
            + if copies { cost::copy(way.form.spread.registers()) } else { 0 };
        match self.problem.hoists && formulas[goal.formula].is_invariant {
            true => cost::hoisted(each),
            false => each * (self.problem.lanes / way.form.lanes) as Cost,
        }
    }

    /// Returns the cost of the root.
    fn lower_costs(&mut self) -> Cost {
        for _ in 0..ROUNDS {
            let mut has_fallen = false;
            for at in (0..self.vertices.len()).rev() {
                let mut best = self.vertices[at].best;
                for (index, Edge { way, price, inputs }) in
                    self.vertices[at].edges.iter().flatten().enumerate()
                {
                    for deals in
                        (0..DEALS as u32).take_while(|deals| way.form.lanes << deals <= self.problem.lanes)
                    {
                        let input = |&(vertex, more): &(usize, u32)| {
                            self.vertices[vertex]
                                .best
                                .get((deals + more) as usize)
                                .map_or(UNREACHED, |it| it.0)
                        };
                        let cost = price + inputs.iter().map(input).sum::<Cost>();
                        let slot = best.get_mut((deals + way.form.spread.deals()) as usize);
                        if let Some(slot) = slot.filter(|slot| cost < slot.0) {
                            (*slot, has_fallen) = ((cost, Some(index)), true);
                        }
                    }
                }
                self.vertices[at].best = best;
            }
            if !has_fallen {
                break;
            }
        }
        self.vertices[0].best[self.problem.deals as usize].0
    }

    /// A way costs more than each of its goals did when it was chosen, and costs only fall, so this has no cycle.
    fn plan(&self) -> Plan {
        let (mut plan, mut pending) = (Plan::default(), vec![(0, self.problem.deals)]);
        while let Some((at, deals)) = pending.pop() {
            let Vertex { goal, edges, best } = &self.vertices[at];
            let (Some(edges), Some(index)) = (edges, best[deals as usize].1) else { continue };
            let Edge { way, inputs, .. } = &edges[index];
            if plan.insert((*goal, deals), way.clone()).is_none() {
                pending.extend(
                    inputs.iter().map(|&(vertex, more)| (vertex, deals - way.form.spread.deals() + more)),
                );
            }
        }
        plan
    }
}
