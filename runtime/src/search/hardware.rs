//! What the visited set needs of the processor and the operating system, with portable fallbacks.

#![allow(unsafe_code)]

use std::io;

use memmap2::MmapMut;

/// Zeroed memory that is aligned to pages, and on huge pages where the system has them.
pub(super) struct Pages(MmapMut);

impl Pages {
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(bytes)?;
        // Only a hint: without huge pages the table is slower, and as right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    /// Maps all pages now, which is cheaper than two faults for each: one to read and one to write.
    pub fn populate(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::PopulateWrite);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn as_slice<T: bytemuck::Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn as_mut<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// Appends zeros up to a size of `bytes`. Fresh pages are costly, so the old ones stay in use
    /// where the system can move them.
    pub fn grow(&mut self, bytes: usize) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        // SAFETY: the mapping is anonymous, so all of its new length is backed, and `&mut self`
        // proves that nothing points into it.
        unsafe {
            self.0.remap(bytes, memmap2::RemapOptions::new().may_move(true))
        }
        #[cfg(not(target_os = "linux"))]
        {
            let mut grown = Self::zeroed(bytes)?;
            grown.0[..self.bytes()].copy_from_slice(&self.0);
            *self = grown;
            Ok(())
        }
    }
}

/// Starts loading the cache line at `address`, which need not be valid.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Compares a cache line's words at once. Only [`with_vectors`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Vectors {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    has_avx2: bool,
}

/// Runs `work` compiled for the widest vectors that the processor has. Only code that is inlined
/// into `work` gains.
#[inline(always)]
pub(super) fn with_vectors<T>(work: impl FnOnce(Vectors) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,bmi2")]
        fn widened<T>(work: impl FnOnce(Vectors) -> T) -> T {
            work(Vectors { has_avx2: true })
        }
        // SAFETY: both features were just detected.
        return unsafe { widened(work) };
    }
    work(Vectors { has_avx2: false })
}

impl Vectors {
    /// One bit for each position at which the words are equal.
    #[inline(always)]
    pub fn equal_words(self, left: [u64; 8], right: [u64; 8]) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            use std::arch::x86_64::{__m256i, _mm256_castsi256_pd, _mm256_cmpeq_epi64, _mm256_movemask_pd};
            let [left, right]: [[__m256i; 2]; 2] = bytemuck::cast([left, right]);
            // SAFETY: `has_avx2` is set only where the feature was detected.
            return unsafe {
                let low = _mm256_castsi256_pd(_mm256_cmpeq_epi64(left[0], right[0]));
                let high = _mm256_castsi256_pd(_mm256_cmpeq_epi64(left[1], right[1]));
                (_mm256_movemask_pd(low) | _mm256_movemask_pd(high) << 4) as u32
            };
        }
        (0..8).fold(0, |bits, at| bits | u32::from(left[at] == right[at]) << at)
    }
}
