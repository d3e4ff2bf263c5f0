//! An open-addressed table of short keys, in buckets of one cache line.
//!
//! A key's first word is a hash. Its top bits choose the bucket, so keys keep their order when the
//! table grows, and one sweep moves them in place. The key of all zeros marks an empty slot.

use std::io;

use super::hardware::{self, Pages, Vectors};

/// The words of one cache line. Word `w` of the key in slot `s` is at `w * SLOTS + s`, so that a
/// probe compares all slots at once.
type Bucket = [u64; 8];

const FIRST_BUCKETS: usize = 64;

/// Up to this size a table grows fourfold: it costs little memory, and saves most of the moving.
const GROWS_FAST_BELOW: usize = (4 << 20) / size_of::<Bucket>();

/// A set of keys of `W` words.
pub(super) struct Table<const W: usize> {
    pages: Pages,
    /// The owner of the table adds the keys that it inserts.
    pub len: usize,
}

impl<const W: usize> Table<W> {
    const SLOTS: usize = 8 / W;

    pub fn new() -> io::Result<Self> {
        Ok(Self { pages: Pages::zeroed(FIRST_BUCKETS * size_of::<Bucket>())?, len: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.pages.bytes()
    }

    #[inline(always)]
    pub fn probe(&mut self, vectors: Vectors) -> Probe<'_, W> {
        let buckets = self.pages.as_mut();
        Probe { buckets, vectors }
    }

    /// The size in bytes that leaves room for `more` keys.
    pub fn bytes_for(&self, more: usize) -> usize {
        let mut buckets = self.bytes() / size_of::<Bucket>();
        while (self.len + more) * 10 > buckets * Self::SLOTS * 7 {
            buckets = match W {
                _ if buckets < GROWS_FAST_BELOW => buckets * 4,
                1 => buckets * 2,
                _ => (buckets * 3 / 2).next_multiple_of(GROWS_FAST_BELOW / 2),
            };
        }
        buckets * size_of::<Bucket>()
    }

    pub fn reserve(&mut self, more: usize) -> io::Result<()> {
        let (old_count, bytes) = (self.bytes() / size_of::<Bucket>(), self.bytes_for(more));
        if bytes > self.bytes() {
            self.pages.grow(bytes)?;
            self.pages.populate();
            hardware::with_vectors(
                #[inline(always)]
                |vectors| self.probe(vectors).spread(old_count),
            );
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.pages.as_mut::<u64>().fill(0);
        self.len = 0;
    }

    pub fn for_each(&mut self, visit: impl FnMut([u64; W])) {
        let buckets = self.pages.as_mut::<Bucket>().iter();
        let slots = buckets.flat_map(|bucket| (0..Self::SLOTS).map(|slot| key_at(bucket, slot)));
        slots.filter(|key| *key != [0; W]).for_each(visit);
    }
}

#[inline(always)]
fn key_at<const W: usize>(bucket: &Bucket, slot: usize) -> [u64; W] {
    std::array::from_fn(|word| bucket[word * Table::<W>::SLOTS + slot])
}

/// The buckets of a table that has room for all that will be inserted.
pub(super) struct Probe<'a, const W: usize> {
    pub buckets: &'a mut [Bucket],
    vectors: Vectors,
}

impl<const W: usize> Probe<'_, W> {
    const SLOTS: usize = Table::<W>::SLOTS;

    /// The first bucket to look in. Only the upper half of the hash counts.
    #[inline(always)]
    pub fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        hardware::prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// Fetches the next bucket if the first one is full.
    #[inline(always)]
    pub fn prefetch_overflow(&self, hash: u64) {
        let home = self.home(hash);
        let is_full = self.buckets[home][Self::SLOTS - 1] != 0;
        hardware::prefetch(self.buckets.as_ptr().wrapping_add(home + usize::from(is_full)));
    }

    /// One bit for each slot that holds `key`.
    #[inline(always)]
    pub fn slots_holding(&self, bucket: Bucket, key: [u64; W]) -> u32 {
        let keys = std::array::from_fn(|at| key[at / Self::SLOTS]);
        let equal = self.vectors.equal_words(bucket, keys);
        (0..W).fold((1 << Self::SLOTS) - 1, |all, word| all & equal >> (word * Self::SLOTS))
    }

    /// True for most keys that are present, for zero, and for no other. It takes no branch.
    #[inline(always)]
    pub fn is_at_home(&self, key: [u64; W]) -> bool {
        self.slots_holding(self.buckets[self.home(key[0])], key) != 0
    }

    /// Adds a key other than zero, and tells whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: [u64; W]) -> bool {
        let mut index = self.home(key[0]);
        loop {
            let found = self.slots_holding(self.buckets[index], key);
            let usable = found | self.slots_holding(self.buckets[index], [0; W]);
            if usable != 0 {
                self.set(index, usable.trailing_zeros() as usize, key);
                return found == 0;
            }
            index = self.after(index);
        }
    }

    #[inline(always)]
    fn set(&mut self, bucket: usize, slot: usize, key: [u64; W]) {
        for (word, value) in key.into_iter().enumerate() {
            self.buckets[bucket][word * Self::SLOTS + slot % Self::SLOTS] = value;
        }
    }

    /// Moves the keys of the first `old_count` buckets to their places in the whole table. Nearly
    /// all move up, so a sweep from the top down writes only to buckets that it has emptied.
    #[inline(always)]
    fn spread(&mut self, old_count: usize) {
        let mut filled = vec![0_u8; self.buckets.len()];
        let mut strays = Vec::new();
        for old in (0..old_count).rev() {
            let bucket = std::mem::take(&mut self.buckets[old]);
            let used = (self.slots_holding(bucket, [0; W]) | 1 << Self::SLOTS).trailing_zeros();
            for slot in 0..used as usize {
                let key = key_at::<W>(&bucket, slot);
                let mut index = self.home(key[0]);
                while filled.get(index) == Some(&(Self::SLOTS as u8)) {
                    index += 1;
                }
                match filled.get_mut(index) {
                    Some(count) if index >= old => {
                        self.set(index, usize::from(*count), key);
                        *count += 1;
                    }
                    _ => strays.push(key),
                }
            }
        }
        for key in strays {
            self.insert(key);
        }
    }
}
