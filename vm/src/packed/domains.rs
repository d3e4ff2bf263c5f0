//! Arguments whose values depend on the state.
//!
//! A control has a move for each member that a domain is known to offer in some state, behind a
//! guard that asks whether it does in this one. Any other member pauses the worker, and the control
//! is replaced by a larger one.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ahash::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::assemble::Assembler;
use super::moves::Guard;
use super::observe::Observation;
use super::packer::Packer;
use super::schema::Register;
use super::worker::Pause;
use crate::bytecode::{BlockId, Op, Reg};
use crate::context::{Context, Words};
use crate::fault::{FailureKind, Stop};
use crate::heap::{Flag, Obj, Slot};
use crate::natives::NativeCall;
use crate::open::Term;
use crate::program::{FuncId, NativeId};
use crate::scalar::{BinOp, Cmp, Word};

/// A domain's *offer* has a bit for each known member. Its words are zero until a guard asks for
/// one, and then each has this bit too.
const EVALUATED: Word = 1 << MEMBERS_IN_A_WORD;
const MEMBERS_IN_A_WORD: usize = 63;
pub(super) const OFFER_WORDS: usize = 16;

pub const MOST_MEMBERS: usize = OFFER_WORDS * MEMBERS_IN_A_WORD;
/// Of one control.
pub const MOST_DOMAINS: usize = 64;

/// A thread forgets what it has been taught of a domain when it has this many answers.
const MOST_LESSONS: usize = 1 << 16;

type Offer = SmallVec<[Word; 1]>;

pub struct Domain {
    serial: u32,
    /// It takes nothing, and returns the members as an array. Without one, the members are only
    /// numbers, and a worker must be [taught](super::Worker::teach) which a state offers.
    func: Option<FuncId>,
    /// In the order in which they turned up.
    members: Mutex<IndexSet<Term, ahash::RandomState>>,
}

impl Domain {
    pub fn new(func: Option<FuncId>) -> Domain {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        Domain { serial: SERIAL.fetch_add(1, Relaxed), func, members: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, IndexSet<Term, ahash::RandomState>> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those that its function has returned so far.
    pub fn members(&self) -> Vec<Term> {
        self.lock().iter().cloned().collect()
    }
}

/// What one thread knows of a domain.
#[derive(Default)]
pub(super) struct Knowledge {
    /// The number of each member that is a plain value or an exposed object, by its words.
    numbers: HashMap<Words, usize>,
    /// The bits of a state that decide what a taught domain offers, and whether its shape does.
    mask: Vec<Word>,
    lessons: HashMap<Words, Offer>,
}

impl Knowledge {
    fn key(&self, state: &[Word]) -> Words {
        self.mask.iter().zip(state).map(|(mask, word)| mask & word).collect()
    }

    pub fn forget_lessons(&mut self) {
        self.mask.clear();
        self.lessons.clear();
    }
}

impl Guard {
    /// Its word among the offers, and its bit in that.
    pub(super) fn words(&self) -> [Word; 2] {
        let (word, bit) =
            self.member.map_or((0, 0), |at| (at / MEMBERS_IN_A_WORD, 1 << (at % MEMBERS_IN_A_WORD)));
        [(self.domain * OFFER_WORDS + word) as Word, bit]
    }
}

impl Assembler {
    /// Goes to `absent` unless the guard with these words holds.
    pub fn guard(&mut self, offers: u32, evaluate: NativeId, [place, bit]: [Reg; 2], absent: BlockId) {
        let (unknown, known) = (self.block(), self.block());
        let words = (MOST_DOMAINS * OFFER_WORDS) as u32;
        let first = self.value(|dst| Op::StaticAddr { dst, slot: offers, words });
        let offset = self.binary_with(BinOp::Shl, place, 3);
        let address = self.binary(BinOp::Add, first, offset);
        let offer = self.load(address, 0);
        self.require_with(Cmp::Ne, offer, 0, unknown);
        self.push(Op::Jump { target: known });
        self.current = unknown;
        self.push(Op::CallNative { native: evaluate, args: vec![place], results: vec![offer] });
        self.push(Op::Jump { target: known });
        self.current = known;
        let found = self.binary(BinOp::And, offer, bit);
        self.require_with(Cmp::Ne, found, 0, absent);
    }
}

/// Works out a domain's offer, and keeps it until the next state is unpacked.
pub(super) fn offer(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let place = call.args[0] as usize;
    let (domain, known) = &cx.with_packer(|packer, _| packer.control()).domains[place / OFFER_WORDS];
    let array = domain.func.map(|func| cx.call_for_word(func, &[]).and_then(|array| cx.object(array)));
    call.results[0] = cx.with_packer(|packer, cx| {
        let offer = match array {
            Some(Ok(array)) => packer.listed(cx, domain, array)?,
            // Without its domain, a step is not disabled but in doubt.
            Some(Err(_)) => return Err(cx.abort(FailureKind::Unsupported, "the domain fails")),
            None => {
                packer.taught(domain).ok_or_else(|| packer.pause(cx, Pause::Untaught(place / OFFER_WORDS)))?
            }
        };
        let last = offer.last().filter(|&&word| word != 0);
        if last.is_some_and(|word| (offer.len() - 1) * MEMBERS_IN_A_WORD + word.ilog2() as usize >= *known) {
            return Err(packer.pause(cx, Pause::MoreMembers));
        }
        let words = packer.register(Register::Offers).plus(place - place % OFFER_WORDS);
        let length = known.div_ceil(MEMBERS_IN_A_WORD).max(1);
        (0..length).for_each(|at| words.set(at, EVALUATED | offer.get(at).unwrap_or(&0)));
        packer.offered.push((words, length));
        Ok(words.get(place % OFFER_WORDS))
    })?;
    Ok(())
}

fn add(offer: &mut Offer, member: usize) {
    if offer.len() <= member / MEMBERS_IN_A_WORD {
        offer.resize(member / MEMBERS_IN_A_WORD + 1, 0);
    }
    offer[member / MEMBERS_IN_A_WORD] |= 1 << (member % MEMBERS_IN_A_WORD);
}

impl Packer {
    /// The offer that has the elements of `array`, which a domain's function has just returned.
    fn listed(&mut self, cx: &mut Context, domain: &Domain, array: Obj) -> Result<Offer, Stop> {
        let (layout, mut offer) = (cx.layout(array.ty()), Offer::new());
        if cx.code().instrumenter().is_some() {
            self.note_reachable(cx, array.word(), layout.slots.iter().any(|slot| slot.is_reference()));
            self.note_exposed();
        }
        let element = cx.program().ty(array.ty()).kind.element().unwrap_or_default();
        let numbers = &mut self.knowledge.entry(domain.serial).or_default().numbers;
        for record in layout.records(array) {
            let words: &[Word] = record.slice(layout.slots.len());
            // An exposed object goes by its number, which as an odd word is no reference.
            let exposed = match words {
                &[word] if layout.slots[0].is_reference() => {
                    cx.exposed.iter().position(|it| it.word() == word)
                }
                _ => None,
            };
            let stand_in = exposed.map(|number| [2 * number as Word + 1]);
            let key = stand_in.as_ref().map_or(words, |stand_in| stand_in);
            let member = match numbers.get(key) {
                Some(&member) => member,
                None => {
                    let term = cx.read_term(element, words)?;
                    let is_object = |part: &Term| matches!(part, Term::Object(_) | Term::Unexposed(_));
                    if !matches!(term, Term::Object(_)) && term.any(&mut { is_object }) {
                        return Err(cx.abort(FailureKind::Unsupported, "the domain holds new objects"));
                    }
                    let lasts = |(slot, &word): (&Slot, &Word)| {
                        !slot.is_reference()
                            || Obj::from_word(word).is_none_or(|value| value.has(Flag::Interned))
                    };
                    let member = domain.lock().insert_full(term).0;
                    if exposed.is_some() || layout.slots.iter().zip(words).all(lasts) {
                        numbers.insert(Words::from_slice(key), member);
                    }
                    member
                }
            };
            add(&mut offer, member.min(MOST_MEMBERS));
        }
        if domain.func.is_some_and(|func| self.machine.effects.writers.contains(&func)) {
            if self.has_changed_state() {
                return Err(cx.abort(FailureKind::Unsupported, "the domain changes the state"));
            }
            self.roll_back(cx);
        }
        Ok(offer)
    }

    fn taught(&mut self, domain: &Domain) -> Option<Offer> {
        let knowledge = self.knowledge.get(&domain.serial)?;
        self.reads.mask.iter_mut().zip(&knowledge.mask).for_each(|(all, own)| *all |= own);
        knowledge.lessons.get(&knowledge.key(&self.parent)).cloned()
    }

    /// Notes that `domain` offers `members` in all states that agree with `state` in what was observed.
    pub(super) fn teach(&mut self, domain: &Domain, state: &[Word], seen: &Observation, members: &[usize]) {
        let knowledge = self.knowledge.entry(domain.serial).or_default();
        knowledge.mask.resize(state.len(), 0);
        let is_wider = knowledge.mask.iter().zip(&seen.mask).any(|(known, read)| read & !known != 0);
        if is_wider || knowledge.lessons.len() >= MOST_LESSONS {
            knowledge.mask.iter_mut().zip(&seen.mask).for_each(|(known, read)| *known |= read);
            knowledge.lessons.clear();
        }
        let mut offer = Offer::new();
        members.iter().for_each(|&member| add(&mut offer, member));
        knowledge.lessons.insert(knowledge.key(state), offer);
    }
}
