//! A verified program with the tables that running it needs. All threads share one.

use std::sync::OnceLock;

use ahash::HashMap;

use crate::background::Background;
use crate::heap::{Addr, FIRST_ELEMENT, Interner, LENGTH, Layout, Need, Obj, Sharing, Slot};
use crate::natives::{Native, Natives};
use crate::options::Options;
use crate::profile::Profile;
use crate::program::{FuncId, Program, Selector, Storage, StringId, TypeId};
use crate::scalar::Word;

pub(crate) struct Image {
    pub program: Program,
    pub options: Options,
    background: Option<Background>,
    pub natives: Natives,
    /// By `NativeId`. One that nobody registered fails only when it is called.
    pub imports: Vec<Option<Native>>,
    pub layouts: Vec<Layout>,
    pub static_slots: Vec<Slot>,
    pub untracked_slots: Vec<Slot>,
    /// The untracked statics as the initialiser left them.
    pub untracked: OnceLock<Vec<u8>>,
    /// Saving and restoring a state may change it: by ordering a set of objects, or by forgetting
    /// the fields that are no part of it.
    pub snapshots_alter: bool,
    pub interner: Interner,
    pub clock: OnceLock<i64>,
    pub profile: Profile,
    /// The message for a virtual call that finds no method.
    pub no_method: StringId,
    /// The message for an instruction whose operand is of the wrong kind.
    pub wrong_kind: StringId,
    dispatch: HashMap<Selector, Dispatch>,
    instances: Vec<OnceLock<Box<[Word]>>>,
}

#[derive(Default)]
struct Dispatch {
    implementations: Vec<(TypeId, FuncId)>,
    by_type: OnceLock<Box<[Word]>>,
}

/// Stands in a dispatch table for a type that lacks the method.
pub(crate) const NO_METHOD: Word = u32::MAX as Word;
pub(crate) const NO_METHOD_MESSAGE: &str = "this object has no such method in mvm's library";
const WRONG_KIND_MESSAGE: &str = "mvm compiled invalid bytecode here: it mixes up numbers and references";

impl Image {
    /// The thread that may prepare this program's code.
    pub fn background(&self) -> Option<&Background> {
        self.background.as_ref().filter(|background| background.is_useful())
    }

    pub fn new(mut program: Program, natives: &Natives, options: Options) -> Image {
        let [no_method, wrong_kind] = [NO_METHOD_MESSAGE, WRONG_KIND_MESSAGE].map(|message| {
            program.strings.push(message.encode_utf16().collect());
            StringId(program.strings.len() as u32 - 1)
        });
        let types = || (0..program.types.len() as u32).map(TypeId);
        let mut dispatch = HashMap::<Selector, Dispatch>::default();
        for ty in types() {
            for &(selector, func) in &program.ty(ty).methods {
                dispatch.entry(selector).or_default().implementations.push((ty, func));
            }
        }
        let imports: Vec<_> = (program.natives.iter())
            .map(|import| {
                let native = natives.functions.get(&*import.name)?.clone();
                Some(Native { type_args: import.type_args.clone(), ..native })
            })
            .collect();
        // Random numbers are drawn from a hash of the encoding, which must not depend on the past.
        let draws = imports.iter().flatten().any(|native| native.draws);
        let layouts: Vec<Layout> = types().map(|ty| Layout::of(&program, ty)).collect();
        Image {
            imports,
            snapshots_alter: layouts.iter().any(|layout| layout.opaque || layout.has_unordered_keys)
                || program.statics.iter().any(|field| field.storage == Storage::Untracked),
            natives: Natives { codecs: natives.codecs.clone(), ..Natives::default() },
            layouts,
            static_slots: Slot::of_fields(&program, &program.statics, Storage::State),
            untracked_slots: Slot::of_fields(&program, &program.statics, Storage::Untracked),
            untracked: OnceLock::new(),
            interner: Interner::new(program.types.len(), !draws && !program.strings_keep_identity()),
            clock: OnceLock::new(),
            profile: Profile::default(),
            instances: types().map(|_| OnceLock::new()).collect(),
            no_method,
            wrong_kind,
            dispatch,
            background: Background::if_allowed(&options),
            options,
            program,
        }
    }

    #[inline(always)]
    pub fn layout(&self, ty: TypeId) -> &Layout {
        &self.layouts[ty.index()]
    }

    pub fn stride(&self, array: TypeId) -> u32 {
        self.layout(array).slots.len() as u32
    }

    pub fn implementations(&self, selector: Selector) -> &[(TypeId, FuncId)] {
        self.dispatch.get(&selector).map_or(&[], |dispatch| &dispatch.implementations)
    }

    pub fn method(&self, ty: TypeId, selector: Selector) -> Option<FuncId> {
        self.program.ty(ty).methods.iter().find(|method| method.0 == selector).map(|method| method.1)
    }

    /// Each type's function for `selector`, or none if no type has one.
    pub fn dispatch_table(&self, selector: Selector) -> Option<Addr> {
        let dispatch = self.dispatch.get(&selector)?;
        let table = dispatch.by_type.get_or_init(|| {
            let mut table = vec![NO_METHOD; self.layouts.len()];
            for (ty, func) in &dispatch.implementations {
                table[ty.index()] = Word::from(func.0);
            }
            table.into()
        });
        Some(Addr::of(table.as_ptr()))
    }

    /// For each type, 1 if it is `of` or a subtype.
    pub fn instance_table(&self, of: TypeId) -> &[Word] {
        self.instances[of.index()].get_or_init(|| {
            (0..self.layouts.len() as u32)
                .map(|ty| Word::from(self.program.is_subtype(TypeId(ty), of)))
                .collect()
        })
    }

    pub fn has_subtypes(&self, ty: TypeId) -> bool {
        self.instance_table(ty).iter().sum::<Word>() > 1
    }

    /// The interned empty collection, if the type is an immutable one.
    pub fn empty(&self, ty: TypeId) -> Option<Obj> {
        let mut words: [Word; FIRST_ELEMENT] = [ty.0.into(), 0];
        (self.layout(ty).sharing == Sharing::Value)
            .then(|| self.interner.share(self.layout(ty), Obj(Addr::of(words.as_mut_ptr())), Need::Always))?
    }

    /// The interned string, or none if memory is out.
    pub fn literal(&self, string: StringId) -> Option<Obj> {
        let (units, ty) = (&self.program.strings[string.index()], self.program.hooks.string);
        let mut words: Vec<Word> = vec![0; self.layout(ty).words(units.len())];
        let draft = Addr::of(words.as_mut_ptr());
        draft.set(0, Word::from(ty.0));
        draft.set(LENGTH, units.len() as Word);
        draft.plus(FIRST_ELEMENT).slice_mut(units.len()).copy_from_slice(units);
        self.interner.share(self.layout(ty), Obj(draft), Need::Always)
    }
}
