//! Random machines with calls, several returns, events, errors and dead ends.

use mvm::explore::{Exploration, Options};
use mvm_tests::{model, ok};

/// Rooms are numbered from 0, where the machine starts. All else follows from the seed.
#[derive(Clone, Copy, Debug)]
pub struct Maze {
    pub seed: u64,
    pub rooms: u64,
    /// One room in this many is an error, and one in this many a dead end.
    pub error_rarity: u64,
    pub dead_end_rarity: u64,
    /// Words of the state that follow from the room, and only make it wider. They are zero in early rooms.
    pub ballast: usize,
}

const RULES: &str = r#"
    static ulong room, door;
    static ulong[] ballast = new ulong[Ballast];

    static ulong Mix(ulong word) => (word ^ word >> 31) * 0x9e3779b97f4a7c15;
    static ulong Draw(ulong salt) => Mix(Mix(Mix(Seed ^ room) ^ salt)) >> 16;
    static ulong Doors => Accepts ? 2 + Draw(3) % 2 : 0;
    static ulong Returns(ulong door) => Draw(10 + door) % 3;

    static void Leave(ulong by, ulong exit)
    {
        room = Draw(100 + 10 * by + exit) % System.Math.Min(Rooms, 3 * room + 8);
        for (int at = 0; at < Ballast; at++) ballast[at] = room > 200 * (ulong)(at % 8) ? Mix(room + (ulong)at) : 0;
        door = 0;
    }

    [Rule(Action = "call Go(by)")] static void Go(ulong by) { Condition.IsTrue(by < Doors && Returns(by) > 0); door = by; }
    [Rule(Action = "return Go/exit")] static void Gone(ulong exit) { Condition.IsTrue(exit < 2 && exit < Returns(door)); Leave(door, exit); }
    [Rule] static void Slip(ulong by) { Condition.IsTrue(by < Doors && Returns(by) == 0); Leave(by, 0); }
    [StateInvariant] static bool IsSafe => room == 0 || Draw(1) % ErrorRarity != 0;
    [AcceptingStateCondition] static bool Accepts => room == 0 || Draw(2) % DeadEndRarity != 0;"#;

impl Maze {
    fn draw(&self, room: u64, salt: u64) -> u64 {
        let mix = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(mix(self.seed ^ room) ^ salt)) >> 16
    }

    /// The targets of a room that is neither an error nor a dead end. Doors lead a limited way ahead,
    /// so that high numbers turn up late.
    pub fn exits(self, room: u64) -> impl Iterator<Item = u64> {
        (0..2 + self.draw(room, 3) % 2).flat_map(move |door| {
            let target = move |exit| self.draw(room, 100 + 10 * door + exit) % self.rooms.min(3 * room + 8);
            (0..(self.draw(room, 10 + door) % 3).max(1)).map(target)
        })
    }

    /// No bound applies but those in `switches`, such as `StateBound = 5`.
    pub fn explore(self, switches: &[String], options: &Options) -> Exploration {
        let Maze { seed, rooms, error_rarity, dead_end_rarity, ballast } = self;
        let csharp = format!(
            "using Microsoft.Modeling; static class Maze {{ const int Ballast = {ballast}; const ulong Seed = {seed},
             Rooms = {rooms}, ErrorRarity = {error_rarity}, DeadEndRarity = {dead_end_rarity}; {RULES} }}"
        );
        let lifted =
            ["StateBound", "StepBound", "PathDepthBound", "StepsPerStateBound", "ExplorationErrorBound"];
        let lifted: String = lifted.map(|bound| format!("switch {bound} = none;")).concat();
        let set: String = switches.iter().map(|switch| format!("switch {switch};")).collect();
        let cord = format!(
            "config Lifted {{ {lifted} }}
             config C : Lifted {{ {set}
                 action abstract static ulong S.Go(ulong by) where by in {{0..2}};
                 action abstract static event void S.Slip(ulong by) where by in {{0..2}}; }}
             machine Main() : C {{ construct model program from C }}"
        );
        ok(ok(model(&csharp, &cord).machine("Main")).explore(options))
    }
}
