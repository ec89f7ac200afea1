//! The host's hash table. Threads share it without locks: an entry's key is stored exclusive-ored with its
//! data, so a torn entry fails to match.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use chipsim::{Bound, Depth, MoveCode, Score};

use crate::SearchError;

const AGES: u8 = 64;
const DEEPEST: i32 = 127;
/// How many plies of depth one search's age outweighs, when an entry must go.
const PLIES_PER_AGE: i32 = 4;
/// A new result for a position replaces one of this search that is at most so much deeper.
const REPLACEABLE_LEAD: i32 = 3;

/// What an earlier search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub best: MoveCode,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// Without its correction.
    pub evaluation: Option<Score>,
    /// Whether the position has been a principal node.
    pub was_principal: bool,
}

impl Entry {
    /// Whether the entry shows the true score to be at least `score`.
    pub fn reaches(&self, score: Score) -> bool {
        self.bound != Bound::Upper && self.score >= score
    }

    /// Whether the entry shows the true score to be at most `score`.
    pub fn stays_within(&self, score: Score) -> bool {
        self.bound != Bound::Lower && self.score <= score
    }

    /// The bound is stored plus one, so that no entry packs to zero.
    fn pack(self, age: u8) -> u64 {
        let evaluation = self.evaluation.unwrap_or(Score::INFINITE);
        let flags = (self.bound as u64 + 1) | u64::from(age) << 2;
        let halves = u64::from(self.best.0)
            | u64::from(self.score.0 as u16) << 16
            | u64::from(evaluation.0 as u16) << 32;
        halves
            | (self.depth.0.clamp(0, DEEPEST) as u64) << 48
            | u64::from(self.was_principal) << 55
            | flags << 56
    }

    fn unpack(data: u64) -> Option<Entry> {
        let score = |shift: u32| Score(((data >> shift) as i16).into());
        Some(Entry {
            best: MoveCode(data as u16),
            score: score(16),
            evaluation: Some(score(32)).filter(|&evaluation| evaluation != Score::INFINITE),
            depth: depth_of(data),
            was_principal: data >> 55 & 1 == 1,
            bound: Bound::ALL[(data as usize >> 56 & 3).checked_sub(1)?],
        })
    }

    /// Wins are counted from the root in a search, and from the position itself in the table.
    fn shifted(self, plies: i32) -> Entry {
        let shift = if self.score.is_decisive() { self.score.0.signum() * plies } else { 0 };
        Entry { score: self.score + shift, ..self }
    }
}

fn depth_of(data: u64) -> Depth {
    Depth((data >> 48) as i32 & DEEPEST)
}

fn age_of(data: u64) -> u8 {
    (data >> 58) as u8
}

#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    fn read(&self, key: u64) -> Option<u64> {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data == key).then_some(data)
    }

    fn write(&self, key: u64, data: u64) {
        self.check.store(key ^ data, Relaxed);
        self.data.store(data, Relaxed);
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: AtomicU8,
}

/// A table is read at random, so with small pages nearly every probe would miss the processor's list of them.
fn ask_for_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        #[repr(align(4096))]
        struct Page(#[expect(dead_code, reason = "only its size counts")] std::mem::MaybeUninit<[u8; 4096]>);
        // SAFETY: a page may hold anything, and none is read or written. The advice changes no contents.
        unsafe {
            let (_, pages, _) = _memory.align_to_mut::<Page>();
            libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE);
        }
    }
}

impl Table {
    pub fn new(megabytes: u32) -> Result<Table, SearchError> {
        let count = ((megabytes as usize) << 20) / size_of::<Bucket>();
        let mut buckets = Vec::new();
        buckets
            .try_reserve_exact(count)
            .map_err(|_| SearchError::Memory(format!("a hash table of {megabytes} MB")))?;
        ask_for_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Ok(Table { buckets, age: AtomicU8::new(0) })
    }

    pub fn clear(&self) {
        self.slots().for_each(|slot| slot.write(0, 0));
        self.age.store(0, Relaxed);
    }

    /// Marks the start of a search, so that earlier entries give way to new ones.
    pub fn age(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    pub fn permille(&self) -> usize {
        let is_current = |data| data != 0 && age_of(data) == self.age.load(Relaxed);
        self.slots().take(1000).filter(|slot| is_current(slot.data.load(Relaxed))).count()
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.buckets.iter().flat_map(|bucket| &bucket.0)
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot; 4] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].0
    }

    /// Starts fetching a position's bucket from memory, ahead of its use.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        let _bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has the instruction, and it only hints at an address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_bucket.as_ptr().cast());
        }
    }

    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let data = self.bucket(key).iter().find_map(|slot| slot.read(key))?;
        Some(Entry::unpack(data)?.shifted(-(ply as i32)))
    }

    /// As [`Table::probe`], for an evaluation that changes with the root: of an earlier search's entry only the
    /// move holds, unless it is a mate.
    #[inline]
    pub fn probe_this_search(&self, key: u64, ply: usize) -> Option<Entry> {
        let data = self.bucket(key).iter().find_map(|slot| slot.read(key))?;
        let entry = Entry::unpack(data)?.shifted(-(ply as i32));
        Some(match entry {
            _ if age_of(data) == self.age.load(Relaxed) => entry,
            _ if entry.score.is_decisive() => Entry { evaluation: None, ..entry },
            _ => Entry {
                score: -Score::INFINITE,
                bound: Bound::Lower,
                depth: Depth::ZERO,
                evaluation: None,
                ..entry
            },
        })
    }

    #[inline]
    pub fn store(&self, key: u64, ply: usize, entry: Entry) {
        let (bucket, age) = (self.bucket(key), self.age.load(Relaxed));
        let mut entry = entry.shifted(ply as i32);
        if let Some((slot, data)) = bucket.iter().find_map(|slot| Some((slot, slot.read(key)?))) {
            if entry.bound != Bound::Exact
                && age_of(data) == age
                && depth_of(data) > entry.depth + REPLACEABLE_LEAD
            {
                return;
            }
            if entry.best == MoveCode::NONE {
                entry.best = MoveCode(data as u16);
            }
            return slot.write(key, entry.pack(age));
        }
        let worth = |slot: &&Slot| match slot.data.load(Relaxed) {
            0 => i32::MIN,
            data => depth_of(data).0 - PLIES_PER_AGE * i32::from(age.wrapping_sub(age_of(data)) % AGES),
        };
        bucket.iter().min_by_key(worth).unwrap_or(&bucket[0]).write(key, entry.pack(age));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score) -> Entry {
        Entry {
            best: MoveCode(77),
            score,
            bound: Bound::Lower,
            depth: Depth(9),
            evaluation: Some(Score(-5)),
            was_principal: true,
        }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let table = Table::new(1).unwrap();
        table.store(1, 4, entry(Score::mate_at(7)));
        table.store(2, 4, entry(-Score::mate_at(6)));
        table.store(3, 4, entry(Score(-300)));
        assert_eq!(table.probe(1, 10), Some(entry(Score::mate_at(13))));
        assert_eq!(table.probe(2, 2), Some(entry(-Score::mate_at(4))));
        assert_eq!(table.probe(3, 10), Some(entry(Score(-300))));
        assert_eq!(table.probe(0, 0), None);
    }
}
