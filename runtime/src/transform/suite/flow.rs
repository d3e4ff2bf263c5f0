//! Minimum-cost flow in a network without capacities, by successive shortest paths.
//!
//! Each round finds the cheapest paths from all surpluses at once, and fills every deficit that
//! they reach, so a few rounds do most of the work.

use std::collections::VecDeque;
use std::ops::Range;

use crate::graph::{Budget, Stopped};
use crate::transform::paths::Levels;

/// Arc visits that a network may always spend, and how many more each of its edges earns. What is
/// unbalanced after that stays so, which keeps the time linear and makes a tour a little longer.
const FREE_WORK: usize = 20_000_000;
const WORK_PER_EDGE: usize = 20;

const UNREACHED: u32 = u32::MAX;
const UNLIMITED: u32 = u32::MAX;

pub(super) struct Network {
    /// Tails, heads and costs.
    edges: Vec<(u32, u32, i64)>,
    surpluses: Vec<i64>,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self { edges: Vec::new(), surpluses: vec![0; nodes] }
    }

    /// Adds an edge and returns its number.
    pub fn connect(&mut self, from: u32, to: u32, cost: i64) -> u32 {
        self.edges.push((from, to, cost));
        self.edges.len() as u32 - 1
    }

    /// Records a unit that has left `from` and arrived at `to` outside the network.
    pub fn shift(&mut self, from: u32, to: u32) {
        self.surpluses[from as usize] -= 1;
        self.surpluses[to as usize] += 1;
    }

    /// The flow on each edge that evens out the shifts most cheaply.
    pub fn balance(self, budget: &Budget) -> Result<Vec<u32>, Stopped> {
        let (nodes, edges) = (self.surpluses.len(), self.edges.len());
        let mut sources: Vec<u32> =
            (0..nodes as u32).filter(|&node| self.surpluses[node as usize] > 0).collect();
        if sources.is_empty() {
            return Ok(vec![0; edges]);
        }
        budget.allocate(edges * 2 * (size_of::<Arc>() + 8) + nodes * 32)?;
        let (mut residue, backward) = Residue::of(self);
        while !sources.is_empty() && residue.work < FREE_WORK + WORK_PER_EDGE * edges {
            let ranks = residue.reprice(&sources, budget)?;
            let (mut untried, mut path) = (residue.starts.clone(), Vec::new());
            for &source in &sources {
                residue.drain(source, &ranks, &mut untried, &mut path, budget)?;
            }
            sources.retain(|&node| residue.surpluses[node as usize] > 0);
        }
        Ok(backward.into_iter().map(|arc| residue.arcs[arc as usize].room).collect())
    }
}

/// Runs along an edge, with unlimited room, or takes its flow back.
#[derive(Clone, Copy, Default)]
struct Arc {
    cost: i64,
    head: u32,
    room: u32,
}

/// What can still be sent through a network.
struct Residue {
    /// By tail.
    arcs: Vec<Arc>,
    starts: Vec<u32>,
    /// For each arc, the other one of its edge.
    twins: Vec<u32>,
    surpluses: Vec<i64>,
    /// No arc with room costs less than the potentials rise along it.
    potentials: Vec<i64>,
    work: usize,
}

impl Residue {
    /// Also gives the arc that takes back each edge's flow.
    fn of(Network { edges, surpluses }: Network) -> (Self, Vec<u32>) {
        let mut starts = vec![0; surpluses.len() + 1];
        for &(from, to, _) in &edges {
            starts[from as usize + 1] += 1;
            starts[to as usize + 1] += 1;
        }
        for node in 0..surpluses.len() {
            starts[node + 1] += starts[node];
        }
        let mut free = starts.clone();
        let (mut arcs, mut twins) = (vec![Arc::default(); 2 * edges.len()], vec![0; 2 * edges.len()]);
        let place = |&(from, to, cost): &(u32, u32, i64)| {
            let [along, back] = [from, to].map(|tail| {
                free[tail as usize] += 1;
                free[tail as usize] - 1
            });
            arcs[along as usize] = Arc { cost, head: to, room: UNLIMITED };
            arcs[back as usize] = Arc { cost: -cost, head: from, room: 0 };
            (twins[along as usize], twins[back as usize]) = (back, along);
            back
        };
        let backward = edges.iter().map(place).collect();
        (Self { arcs, starts, twins, potentials: vec![0; surpluses.len()], surpluses, work: 0 }, backward)
    }

    fn arcs_of(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Raises potentials so that the cheapest paths from `sources` cost nothing. Returns the order
    /// in which Dijkstra's algorithm settled the nodes.
    fn reprice(&mut self, sources: &[u32], budget: &Budget) -> Result<Vec<u32>, Stopped> {
        // A node's distance is what its potential is raised by.
        let mut raised = vec![i64::MAX; self.surpluses.len()];
        let mut ranks = vec![UNREACHED; raised.len()];
        let mut level: VecDeque<u32> = sources.iter().copied().collect();
        let (mut later, mut waiting) = (Levels::default(), Vec::new().into_iter());
        for &source in sources {
            raised[source as usize] = self.potentials[source as usize];
        }
        let (mut settled, mut distance) = (0, 0);
        while let Some(node) = level.pop_front().or_else(|| waiting.next()).or_else(|| {
            waiting = later.pop()?.1.into_iter();
            waiting.next()
        }) {
            if ranks[node as usize] != UNREACHED {
                continue;
            }
            ranks[node as usize] = settled;
            settled += 1;
            let own = raised[node as usize];
            distance = own - self.potentials[node as usize];
            let arcs = &self.arcs[self.arcs_of(node)];
            budget.work(arcs.len())?;
            for &Arc { cost, head, room } in arcs {
                if room > 0 && own + cost < raised[head as usize] {
                    raised[head as usize] = own + cost;
                    match own + cost - self.potentials[head as usize] {
                        same if same == distance => level.push_back(head),
                        further => later.push(further as u64, head),
                    }
                }
            }
        }
        for (potential, raised) in self.potentials.iter_mut().zip(raised) {
            *potential = raised.min(*potential + distance);
        }
        self.work += self.arcs.len();
        Ok(ranks)
    }

    /// Sends the surplus of `source` to deficits over free arcs. `untried` has, for each node, the
    /// first arc that may lead to one.
    fn drain(
        &mut self,
        source: u32,
        ranks: &[u32],
        untried: &mut [u32],
        path: &mut Vec<u32>,
        budget: &Budget,
    ) -> Result<(), Stopped> {
        let end_of = |path: &[u32], arcs: &[Arc]| path.last().map_or(source, |&arc| arcs[arc as usize].head);
        path.clear();
        while self.surpluses[source as usize] > 0 {
            budget.work(1)?;
            let node = end_of(path, &self.arcs);
            if self.surpluses[node as usize] < 0 {
                self.send(source, node, path);
                continue;
            }
            let (potential, rank) = (self.potentials[node as usize], ranks[node as usize]);
            let is_onward = |&Arc { cost, head, room }: &Arc| {
                room > 0 && potential + cost == self.potentials[head as usize] && ranks[head as usize] > rank
            };
            let (next, end) = (&mut untried[node as usize], self.arcs_of(node).end);
            if let Some(skipped) = self.arcs[*next as usize..end].iter().position(is_onward) {
                *next += skipped as u32;
                path.push(*next);
            } else {
                *next = end as u32;
                if path.pop().is_none() {
                    break;
                }
                untried[end_of(path, &self.arcs) as usize] += 1;
            }
        }
        Ok(())
    }

    /// Sends as much as fits along `path`, and cuts it back to the first arc that is then full.
    fn send(&mut self, source: u32, deficit: u32, path: &mut Vec<u32>) {
        let wanted = self.surpluses[source as usize].min(-self.surpluses[deficit as usize]) as u32;
        let amount = path.iter().fold(wanted, |amount, &arc| amount.min(self.arcs[arc as usize].room));
        for &arc in path.iter() {
            match self.arcs[arc as usize].room {
                UNLIMITED => self.arcs[self.twins[arc as usize] as usize].room += amount,
                _ => self.arcs[arc as usize].room -= amount,
            }
        }
        self.surpluses[source as usize] -= i64::from(amount);
        self.surpluses[deficit as usize] += i64::from(amount);
        self.work += path.len();
        let full = path.iter().position(|&arc| self.arcs[arc as usize].room == 0);
        path.truncate(full.unwrap_or(path.len()));
    }
}
