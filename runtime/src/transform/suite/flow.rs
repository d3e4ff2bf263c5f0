//! Minimum-cost flow in a network without capacities, by successive shortest paths.
//!
//! Each round finds the cheapest paths from all surpluses at once, and fills every deficit that
//! they reach, so a few rounds do most of the work.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::transform::paths::Groups;

/// Arc visits that a network may always spend, and how many more each of its edges earns. What is
/// unbalanced after that stays so, which keeps the time linear and makes a tour a little longer.
const FREE_WORK: usize = 20_000_000;
const WORK_PER_EDGE: usize = 20;

const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Network {
    /// Arc `2 * e` runs along edge `e`, and arc `2 * e + 1` takes flow back.
    heads: Vec<u32>,
    costs: Vec<i64>,
    flows: Vec<u32>,
    surpluses: Vec<i64>,
    potentials: Vec<i64>,
    work: usize,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self { surpluses: vec![0; nodes], potentials: vec![0; nodes], ..Self::default() }
    }

    /// Adds an edge and returns its number.
    pub fn connect(&mut self, from: u32, to: u32, cost: i64) -> usize {
        self.heads.extend([to, from]);
        self.costs.push(cost);
        self.flows.push(0);
        self.flows.len() - 1
    }

    /// Records a unit that has left `from` and arrived at `to` outside the network.
    pub fn shift(&mut self, from: u32, to: u32) {
        self.surpluses[from as usize] -= 1;
        self.surpluses[to as usize] += 1;
    }

    /// The flow on each edge that evens out the shifts most cheaply.
    pub fn balance(mut self) -> Vec<u32> {
        let tails = (0..self.heads.len()).map(|arc| self.heads[arc ^ 1]);
        let arcs = Groups::new(self.surpluses.len(), tails);
        let budget = FREE_WORK + WORK_PER_EDGE * self.flows.len();
        let mut sources: Vec<u32> = (0..self.surpluses.len() as u32).collect();
        while self.work < budget {
            sources.retain(|&node| self.surpluses[node as usize] > 0);
            if sources.is_empty() {
                break;
            }
            let ranks = self.reprice(&arcs, &sources);
            let mut tried = vec![0; ranks.len()];
            for &source in &sources {
                self.drain(source, &arcs, &ranks, &mut tried);
            }
        }
        self.flows
    }

    fn capacity(&self, arc: usize) -> i64 {
        match arc % 2 {
            0 => i64::MAX,
            _ => self.flows[arc / 2].into(),
        }
    }

    /// The cost of an arc that has room, less what the potentials explain. It is never negative.
    fn reduced_cost(&self, from: u32, arc: usize) -> Option<i64> {
        let cost = self.costs[arc / 2] * if arc.is_multiple_of(2) { 1 } else { -1 };
        let rise = self.potentials[self.heads[arc] as usize] - self.potentials[from as usize];
        (self.capacity(arc) > 0).then_some(cost - rise)
    }

    /// Raises potentials so that the cheapest paths from `sources` cost nothing. Returns the order
    /// in which Dijkstra's algorithm settled the nodes.
    fn reprice(&mut self, arcs: &Groups, sources: &[u32]) -> Vec<u32> {
        let mut distances = vec![i64::MAX; self.surpluses.len()];
        let mut ranks = vec![UNREACHED; distances.len()];
        let mut level: VecDeque<u32> = sources.iter().copied().collect();
        let mut later = BinaryHeap::new();
        for &source in sources {
            distances[source as usize] = 0;
        }
        let (mut settled, mut distance) = (0, 0);
        while let Some(node) = (level.pop_front()).or_else(|| later.pop().map(|Reverse((_, n))| n)) {
            if ranks[node as usize] != UNREACHED {
                continue;
            }
            ranks[node as usize] = settled;
            settled += 1;
            distance = distances[node as usize];
            for &arc in arcs.get(node) {
                let head = self.heads[arc as usize];
                if let Some(cost) = self.reduced_cost(node, arc as usize)
                    && distance + cost < distances[head as usize]
                {
                    distances[head as usize] = distance + cost;
                    match cost {
                        0 => level.push_back(head),
                        _ => later.push(Reverse((distance + cost, head))),
                    }
                }
            }
        }
        for (potential, found) in self.potentials.iter_mut().zip(distances) {
            *potential += found.min(distance);
        }
        self.work += self.heads.len();
        ranks
    }

    /// Sends the surplus of `source` to deficits over free arcs. `tried` counts, for each node,
    /// the arcs that lead to none.
    fn drain(&mut self, source: u32, arcs: &Groups, ranks: &[u32], tried: &mut [usize]) {
        let mut path: Vec<usize> = Vec::new();
        while self.surpluses[source as usize] > 0 {
            let node = path.last().map_or(source, |&arc| self.heads[arc]);
            if self.surpluses[node as usize] < 0 {
                self.send(source, node, &mut path);
            } else if let Some(&arc) = arcs.get(node).get(tried[node as usize]) {
                let is_onward = ranks[self.heads[arc as usize] as usize] > ranks[node as usize];
                if is_onward && self.reduced_cost(node, arc as usize) == Some(0) {
                    path.push(arc as usize);
                } else {
                    tried[node as usize] += 1;
                }
            } else if let Some(arc) = path.pop() {
                tried[self.heads[arc ^ 1] as usize] += 1;
            } else {
                return;
            }
        }
    }

    /// Sends as much as fits along `path`, and cuts it back to the first arc that is then full.
    fn send(&mut self, source: u32, deficit: u32, path: &mut Vec<usize>) {
        let wanted = self.surpluses[source as usize].min(-self.surpluses[deficit as usize]);
        let amount = (path.iter()).fold(wanted, |amount, &arc| amount.min(self.capacity(arc)));
        for &arc in path.iter() {
            match arc % 2 {
                0 => self.flows[arc / 2] += amount as u32,
                _ => self.flows[arc / 2] -= amount as u32,
            }
        }
        self.surpluses[source as usize] -= amount;
        self.surpluses[deficit as usize] += amount;
        self.work += path.len();
        let full = path.iter().position(|&arc| self.capacity(arc) == 0);
        path.truncate(full.unwrap_or(path.len()));
    }
}
