//! The words of a state: a header, then the VM's snapshot of the data.

use std::sync::Arc;

use mvm_compiler::machine::ActionId;
use mvm_vm::TypeId;
use mvm_vm::open::{Cell, Domain, Term};

use super::Control;

/// All of a state but its statics and heap.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub control: Control,
    pub call: Option<PendingCall>,
    /// Sorted numbers of mode tags.
    pub modes: Vec<usize>,
    /// Its open values; the first `cells_in_data` of them occur in the data.
    pub cells: Vec<Cell>,
    pub cells_in_data: usize,
    pub error: Option<ErrorMark>,
}

/// A call that has not returned.
#[derive(Clone, Debug)]
pub struct PendingCall {
    pub action: ActionId,
    /// Its arguments, and the outputs that its rule has produced.
    pub slots: Vec<Option<Term>>,
}

/// What makes a state an error state.
#[derive(Clone, Debug)]
pub struct ErrorMark {
    /// An index into the machine's table of faults.
    pub fault: usize,
    /// The values of a step that failed. The rest of such a state is the step's source.
    pub values: Vec<Term>,
    /// The mark follows from the data alone.
    pub is_by_invariant: bool,
}

/// Splits a state into its header and its data.
pub fn decode(state: &[u64]) -> (Header, &[u8]) {
    let mut reader = Reader(bytemuck::cast_slice(state));
    let header = reader.header();
    (header, unpadded(reader.0))
}

/// A state's header and data, both encoded.
pub fn split(state: &[u64]) -> (&[u8], &[u8]) {
    let (bytes, data) = (bytemuck::cast_slice(state), decode(state).1);
    (&bytes[..unpadded(bytes).len() - data.len()], data)
}

/// The reverse. `data` appends the data.
pub fn join<E>(header: &[u8], data: impl FnOnce(&mut Vec<u8>) -> Result<(), E>) -> Result<Vec<u64>, E> {
    let (mut bytes, mut state) = (Vec::with_capacity(header.len() + 64), Vec::new());
    bytes.extend_from_slice(header);
    data(&mut bytes)?;
    pad(&mut bytes, &mut state);
    Ok(state)
}

/// The header that a packed state has, without the mark of a broken invariant; and whether there
/// was one. None if the data holds open values.
pub fn packable_header(state: &[u64]) -> Option<(Vec<u8>, bool)> {
    let mut header = decode(state).0;
    let is_broken = header.error.take_if(|error| error.is_by_invariant).is_some();
    let mut writer = Writer { bytes: Vec::new(), rename: &Term::clone };
    writer.header(&header);
    (header.cells_in_data == 0).then_some((writer.bytes, is_broken))
}

pub fn with_broken_invariant(state: &[u64], fault: usize) -> Vec<u64> {
    let ((header, data), mut marked) = (decode(state), Vec::new());
    let error = Some(ErrorMark { fault, values: Vec::new(), is_by_invariant: true });
    encode(&Header { error, ..header }, data, &Term::clone, &mut marked);
    marked
}

/// Appends bytes as words. A mark tells them from the padding.
fn pad(bytes: &mut Vec<u8>, out: &mut Vec<u64>) {
    bytes.push(1);
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    out.extend(bytes.as_chunks().0.iter().map(|&chunk| u64::from_ne_bytes(chunk)));
}

fn unpadded(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0)]
}

/// Whether a state is between a call and its return, and no error.
pub fn is_inside_call(state: &[u64]) -> bool {
    Stage::of(bytemuck::cast_slice(state)) == Stage::InsideCall
}

/// What kind of state a header belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    AtRest,
    InsideCall,
    Error,
}

impl Stage {
    pub fn of(header: &[u8]) -> Stage {
        match header[0] {
            0 => Stage::AtRest,
            HAS_CALL => Stage::InsideCall,
            _ => Stage::Error,
        }
    }
}

const HAS_CALL: u8 = 1;
const HAS_ERROR: u8 = 2;

/// Appends a state to `out`. Its terms, those in its control state too, pass through `rename`.
pub fn encode(header: &Header, data: &[u8], rename: &dyn Fn(&Term) -> Term, out: &mut Vec<u64>) {
    let mut writer = Writer { bytes: Vec::with_capacity(data.len() + 64), rename };
    writer.header(header);
    writer.bytes.extend_from_slice(data);
    pad(&mut writer.bytes, out);
}

struct Writer<'a> {
    bytes: Vec<u8>,
    rename: &'a dyn Fn(&Term) -> Term,
}

impl Writer<'_> {
    fn wide(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn number(&mut self, number: usize) {
        self.wide(number as u128);
    }

    fn signed(&mut self, number: i128) {
        self.wide(((number << 1) ^ (number >> 127)) as u128);
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.number(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn header(&mut self, header: &Header) {
        self.bytes
            .push(u8::from(header.call.is_some()) * HAS_CALL + u8::from(header.error.is_some()) * HAS_ERROR);
        if let Some(call) = &header.call {
            self.number(call.action);
            self.list(&call.slots, |writer, slot| writer.list(slot.as_slice(), Self::renamed));
        }
        if let Some(error) = &header.error {
            self.number(error.fault);
            self.list(&error.values, Self::term);
            self.bytes.push(error.is_by_invariant.into());
        }
        self.control(&header.control);
        self.list(&header.modes, |writer, &mode| writer.number(mode));
        self.list(&header.cells, Self::cell);
        if !header.cells.is_empty() {
            self.number(header.cells_in_data);
        }
    }

    fn control(&mut self, control: &Control) {
        match control {
            Control::Fresh => self.number(0),
            Control::Done => self.number(1),
            Control::At(position) => {
                self.number(position.index + 2);
                self.list(&position.parts, Self::control);
                self.list(&position.values, Self::renamed);
            }
        }
    }

    fn cell(&mut self, cell: &Cell) {
        self.number(cell.ty.index());
        self.number(cell.name.len());
        self.bytes.extend_from_slice(cell.name.as_bytes());
        self.bytes.push(u8::from(cell.observed) | u8::from(cell.kept) << 1 | u8::from(cell.untouched) << 2);
        self.list(&cell.differs, Self::renamed);
        match cell.domain() {
            Some(Domain::Integers(ranges)) => {
                self.number(0);
                self.list(ranges, |writer, &(low, high)| {
                    [low, high].into_iter().for_each(|end| writer.signed(end))
                });
            }
            Some(domain @ (Domain::Among(terms) | Domain::Except(terms))) => {
                self.number(if matches!(domain, Domain::Among(_)) { 1 } else { 2 });
                self.list(terms, Self::term);
            }
            None => unreachable!("a state holds only cells without a value"),
        }
    }

    fn renamed(&mut self, term: &Term) {
        self.term(&(self.rename)(term));
    }

    fn term(&mut self, term: &Term) {
        let (tag, number) = match *term {
            Term::Null => (0, 0),
            Term::Int(value) => (1, value),
            Term::Float(bits) => (2, bits.swap_bytes().into()),
            Term::Text(_) => (3, 0),
            Term::Record(ty, _) => (4, ty.0.into()),
            Term::Items(ty, _) => (5, ty.0.into()),
            Term::Boxed(ty, _) => (6, ty.0.into()),
            Term::Object(number) => (7, number.into()),
            Term::Cell(cell) => (8, cell.into()),
            Term::Unexposed(_) => unreachable!("a state holds only exposed objects"),
        };
        self.signed(number << 4 | tag);
        match term {
            Term::Text(units) => self.list(units, |writer, &unit| writer.number(unit.into())),
            Term::Record(_, parts) | Term::Items(_, parts) | Term::Boxed(_, parts) => {
                self.list(parts, Self::term)
            }
            _ => {}
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> u8 {
        let byte = self.0[0];
        self.0 = &self.0[1..];
        byte
    }

    fn wide(&mut self) -> u128 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            number |= u128::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    fn number(&mut self) -> usize {
        self.wide() as usize
    }

    fn signed(&mut self) -> i128 {
        let number = self.wide();
        (number >> 1) as i128 ^ -((number & 1) as i128)
    }

    fn list<T, C: FromIterator<T>>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> C {
        (0..self.number()).map(|_| read(self)).collect()
    }

    fn header(&mut self) -> Header {
        let has = self.byte();
        let call = (has & HAS_CALL != 0).then(|| PendingCall {
            action: self.number(),
            slots: self.list(|reader| (reader.number() == 1).then(|| reader.term())),
        });
        let error = (has & HAS_ERROR != 0).then(|| ErrorMark {
            fault: self.number(),
            values: self.list(Self::term),
            is_by_invariant: self.byte() != 0,
        });
        let (control, modes) = (self.control(), self.list(Self::number));
        let cells: Vec<Cell> = self.list(Self::cell);
        let cells_in_data = if cells.is_empty() { 0 } else { self.number() };
        Header { control, call, modes, cells, cells_in_data, error }
    }

    fn control(&mut self) -> Control {
        match self.number() {
            0 => Control::Fresh,
            1 => Control::Done,
            code => {
                let parts: smallvec::SmallVec<[Control; 2]> = self.list(Self::control);
                Control::new(code - 2, parts, self.list(Self::term))
            }
        }
    }

    fn cell(&mut self) -> Cell {
        let ty = TypeId(self.number() as u32);
        let length = self.number();
        let name = self.0.split_off(..length).expect("a state is read as it was written");
        let (flags, differs) = (self.byte(), self.list(Self::term));
        let domain = match self.number() {
            0 => Domain::Integers(self.list(|reader| (reader.signed(), reader.signed()))),
            1 => Domain::Among(self.list(Self::term)),
            _ => Domain::Except(self.list(Self::term)),
        };
        let mut cell = Cell::free(ty, Arc::from(String::from_utf8_lossy(name)), domain);
        (cell.observed, cell.kept, cell.untouched) = (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0);
        cell.differs = differs;
        cell
    }

    fn term(&mut self) -> Term {
        let code = self.signed();
        let number = code >> 4;
        match code & 15 {
            0 => Term::Null,
            1 => Term::Int(number),
            2 => Term::Float((number as u64).swap_bytes()),
            3 => Term::Text(self.list(|reader| reader.number() as u16)),
            4 => Term::Record(TypeId(number as u32), self.list(Self::term)),
            5 => Term::Items(TypeId(number as u32), self.list(Self::term)),
            6 => Term::Boxed(TypeId(number as u32), self.list(Self::term)),
            7 => Term::Object(number as u32),
            _ => Term::Cell(number as u32),
        }
    }
}
