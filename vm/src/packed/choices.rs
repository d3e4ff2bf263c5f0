//! `Choice.Some` in a packed machine, where each sequence of choices is a move of its own.

use super::packer::Packer;
use super::schema::Register;
use super::worker::Pause;
use crate::context::Context;
use crate::fault::Stop;
use crate::open::Choosing;

impl Packer {
    pub(crate) fn choosing(&self) -> Choosing {
        self.control().rows()[self.register(Register::Position).get(0) as usize].task.choosing
    }

    /// Which of `count` alternatives the move under way takes; none if its own is not among them.
    pub(crate) fn choose(&mut self, cx: &mut Context, count: usize) -> Result<Option<usize>, Stop> {
        let (position, made) =
            (self.register(Register::Position).get(0) as usize, self.register(Register::Chosen));
        let depth = made.get(0) as usize;
        made.set(0, depth as u64 + 1);
        match self.control().choices[position].get(depth) {
            _ if count == 0 => Ok(None),
            Some(&(taken, known)) if count <= known as usize => {
                Ok(Some(taken as usize).filter(|&at| at < count))
            }
            _ => Err(self.pause(cx, Pause::MoreChoices { position, depth, count })),
        }
    }
}
