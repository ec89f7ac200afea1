//! Polyglot opening books.
//!
//! A book is a run of 16-byte big-endian entries in order of key: position key (8 bytes), move (2),
//! weight (2) and learning data (4). Books run to gigabytes, so they are bisected on disk.

mod making;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
pub use making::{Scope, make};
use plywire_io::formats::compression;
use rand::{Rng, RngExt};
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square};

const ENTRY_BYTES: u64 = 16;
/// The format has no signature, so another kind of file is known by this many keys being out of order.
const SAMPLED_KEYS: u64 = 256;
/// Made by `plywire book` from the games of thirteen masters. `docs/uci.md` has the command and the credit.
const BUILT_IN: &[u8] = include_bytes!("masters.bin");
/// By their number in a move's code.
const PROMOTIONS: [Option<Role>; 5] =
    [None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];

/// Where a player's book is kept: in a file, or in the program.
trait Store: Read + Seek + Send {}
impl<R: Read + Seek + Send> Store for R {}

/// An opened book.
pub struct Book {
    source: Box<dyn Store>,
    entries: u64,
}

struct Entry {
    key: u64,
    code: u16,
    weight: u16,
}

impl Entry {
    fn to_bytes(&self) -> [u8; ENTRY_BYTES as usize] {
        (u128::from(self.key) << 64 | u128::from(self.code) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }
}

impl Book {
    /// The book that needs no file.
    pub fn built_in() -> Result<Book> {
        Book::from_source(Cursor::new(BUILT_IN))
    }

    /// Opens the book at `path`, and refuses a file that cannot be one.
    pub fn open(path: &Path) -> Result<Book> {
        let open = || {
            ensure!(path.metadata()?.is_file(), "it is not a file");
            if let Some(format) = compression::open(path)?.format {
                bail!("it is compressed with {format}, so unpack it first");
            }
            Book::from_source(File::open(path)?)
        };
        open().with_context(|| format!("cannot use the book {}", path.display()))
    }

    /// A book in any store of bytes.
    pub fn from_source(mut source: impl Read + Seek + Send + 'static) -> Result<Book> {
        let bytes = source.seek(SeekFrom::End(0))?;
        ensure!(bytes > 0, "it is empty");
        ensure!(bytes % ENTRY_BYTES == 0, "its {bytes} bytes are not whole Polyglot entries of 16 bytes");
        let mut book = Book { source: Box::new(source), entries: bytes / ENTRY_BYTES };
        let mut previous = 0;
        for index in (0..book.entries).step_by(book.entries.div_ceil(SAMPLED_KEYS) as usize) {
            let (key, number) = (book.entry(index)?.key, index + 1);
            ensure!(key >= previous, "entry {number} is out of order: it is damaged or not a Polyglot book");
            previous = key;
        }
        Ok(book)
    }

    /// The book's moves for `position`, with their weights. An illegal move is left out.
    pub fn moves(&mut self, position: &Chess) -> io::Result<Vec<(Move, u16)>> {
        let key = key(position);
        let mut moves = Vec::new();
        for index in self.first_at_or_after(key)?..self.entries {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            moves.extend(decode(entry.code, position).map(|legal| (legal, entry.weight)));
        }
        Ok(moves)
    }

    /// Draws a move with a chance in proportion to its weight, so never one of weight zero.
    pub fn choose(&mut self, position: &Chess, random: &mut impl Rng) -> io::Result<Option<Move>> {
        let moves = self.moves(position)?;
        let total: u64 = moves.iter().map(|&(_, weight)| u64::from(weight)).sum();
        let ticket = random.random_range(0..total.max(1));
        let mut passed = 0;
        Ok(moves.into_iter().find_map(|(candidate, weight)| {
            passed += u64::from(weight);
            (ticket < passed).then_some(candidate)
        }))
    }

    fn first_at_or_after(&mut self, key: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    fn entry(&mut self, index: u64) -> io::Result<Entry> {
        let mut bytes = [0; ENTRY_BYTES as usize];
        self.source.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        self.source.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry { key: (bits >> 64) as u64, code: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
    }
}

/// Polyglot counts an en passant square whenever a pawn stands ready, even a pinned one.
pub fn key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

/// Six bits of target, six of origin and three of promotion. Castling is written as king takes rook.
fn decode(code: u16, position: &Chess) -> Option<Move> {
    let square = |shift: u16| Square::new(u32::from(code >> shift & 63));
    let promotion = *PROMOTIONS.get(usize::from(code >> 12))?;
    UciMove::Normal { from: square(6), to: square(0), promotion }.to_move(position).ok()
}

fn encode(m: Move) -> u16 {
    let promotion = PROMOTIONS.iter().position(|&role| role == m.promotion()).unwrap_or(0);
    (promotion as u16) << 12 | (m.from().unwrap_or(m.to()) as u16) << 6 | m.to() as u16
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const START_KEY: u64 = 0x463b_9618_1691_fc9c;
    const E2E4: u16 = 0o1434;
    const D2D4: u16 = 0o1333;
    const G1F3: u16 = 0o0625;

    fn book(entries: &[(u64, u16, u16)]) -> Result<Book> {
        let pack = |&(key, code, weight): &(u64, u16, u16)| Entry { key, code, weight }.to_bytes();
        Book::from_source(Cursor::new(entries.iter().flat_map(pack).collect::<Vec<u8>>()))
    }

    fn position(fen: &str) -> Chess {
        plywire_io::formats::fen::parse(fen).unwrap()
    }

    fn listed(entries: &[(u64, u16, u16)], position: &Chess) -> Vec<String> {
        let moves = book(entries).unwrap().moves(position).unwrap();
        moves
            .into_iter()
            .map(|(found, weight)| format!("{} {weight}", UciMove::from_standard(found)))
            .collect()
    }

    #[test]
    fn lists_the_legal_moves_of_one_position() {
        let e2e5 = 0o1444;
        let entries =
            [(1, G1F3, 9), (START_KEY, E2E4, 3), (START_KEY, e2e5, 5), (START_KEY, D2D4, 1), (!0, G1F3, 9)];
        assert_eq!(listed(&entries, &Chess::new()), ["e2e4 3", "d2d4 1"]);
    }

    #[test]
    fn reads_castling_and_underpromotion() {
        let position = position("7k/1P6/8/8/8/8/8/R3K3 w Q - 0 1");
        let entries = [(key(&position), 0o0400, 1), (key(&position), 0o36171, 2)];
        assert_eq!(listed(&entries, &position), ["e1c1 1", "b7b8r 2"]);
        assert!(position.legal_moves().into_iter().all(|m| decode(encode(m), &position) == Some(m)));
    }

    #[test]
    fn a_pinned_pawn_still_puts_en_passant_in_the_key() {
        let with = position("4r2k/8/8/3pP3/8/8/8/4K3 w - d6 0 2");
        assert_ne!(key(&with), key(&position("4r2k/8/8/3pP3/8/8/8/4K3 w - - 0 2")));
    }

    #[test]
    fn chooses_in_proportion_to_weight() {
        let mut book = book(&[(START_KEY, G1F3, 0), (START_KEY, E2E4, 3), (START_KEY, D2D4, 1)]).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let targets: Vec<Square> =
            (0..2000).map(|_| book.choose(&Chess::new(), &mut random).unwrap().unwrap().to()).collect();
        let count = |square| targets.iter().filter(|&&target| target == square).count();
        assert_eq!(count(Square::F3), 0);
        assert!((1420..1580).contains(&count(Square::E4)), "{}", count(Square::E4));
    }

    #[test]
    fn refuses_files_that_are_no_books() {
        let refusal = |bytes: &'static [u8]| Book::from_source(Cursor::new(bytes)).err().unwrap().to_string();
        assert!(refusal(b"").contains("empty"));
        assert!(refusal(&[0; 20]).contains("20 bytes"));
        assert!(refusal(b"[Event \"Casual\"]1. e4 e5 2. Nf3\n").contains("entry 2 is out of order"));
    }

    proptest! {
        #[test]
        fn bisection_finds_what_a_scan_finds(
            mut entries in proptest::collection::vec((START_KEY - 3..START_KEY + 3, any::<u16>()), 1..600),
        ) {
            entries.sort_by_key(|&(key, _)| key);
            let scanned = entries.iter().filter(|entry| entry.0 == START_KEY);
            let expected: Vec<String> = scanned.map(|(_, weight)| format!("e2e4 {weight}")).collect();
            let entries: Vec<_> = entries.iter().map(|&(key, weight)| (key, E2E4, weight)).collect();
            prop_assert_eq!(listed(&entries, &Chess::new()), expected);
        }

        #[test]
        fn any_move_code_gives_a_legal_move_or_none(codes in proptest::collection::vec(any::<u16>(), 1..400)) {
            let position = position("r3k3/1P6/8/3pP3/8/2N5/6Q1/R3K2R w KQq d6 0 2");
            let entries: Vec<_> = codes.iter().map(|&code| (key(&position), code >> (code % 5), 1)).collect();
            for (found, _) in book(&entries).unwrap().moves(&position).unwrap() {
                prop_assert!(position.legal_moves().contains(&found));
            }
        }
    }
}
