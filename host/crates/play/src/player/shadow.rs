//! The clock as it would stand if the real machine were playing.
//!
//! A simulated machine usually answers sooner than the real one would, and a GUI charges only the wall
//! time. Left alone, the machine would spend the difference again on later moves and play above its strength.

use std::time::Duration;

use shakmaty::{ByColor, Chess, Position};

use super::GameClock;

/// The time that each side has thought for, but the GUI has not charged.
#[derive(Default)]
pub struct ShadowClock {
    sides: ByColor<Account>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    uncharged: Duration,
    /// The move number of the last entry.
    move_number: u32,
    /// The GUI's clock at the last reading.
    shown: Option<GameClock>,
}

impl ShadowClock {
    /// The mover's clock less the uncharged time.
    pub fn read(&mut self, position: &Chess, shown: GameClock) -> GameClock {
        let account = &mut self.sides[position.turn()];
        // These show another game, a clock that does not run, and one that was set by hand.
        if position.fullmoves().get() <= account.move_number
            || account.shown == Some(shown)
            || account.uncharged >= shown.remaining
        {
            *account = Account::default();
        }
        account.shown = Some(shown);
        GameClock { remaining: shown.remaining - account.uncharged, ..shown }
    }

    /// Enters a move that cost the machine `thought`, and for which the GUI saw `charged` pass.
    pub fn enter(&mut self, position: &Chess, thought: Duration, charged: Duration) {
        let account = &mut self.sides[position.turn()];
        account.uncharged = (account.uncharged + thought).saturating_sub(charged);
        account.move_number = position.fullmoves().get();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(turn: char, number: u32) -> Chess {
        plywire_io::formats::fen::parse(&format!("4k3/8/8/8/8/8/8/R3K3 {turn} - - 0 {number}")).unwrap()
    }

    fn seconds_left(shadow: &mut ShadowClock, position: &Chess, shown: u64) -> u64 {
        shadow.read(position, GameClock::from_millis(1_000 * shown, 0, None)).remaining.as_secs()
    }

    fn after_a_move_of(thought: u64, charged: u64) -> ShadowClock {
        let mut shadow = ShadowClock::default();
        shadow.enter(&position('w', 5), Duration::from_secs(thought), Duration::from_secs(charged));
        shadow
    }

    #[test]
    fn simulated_time_is_charged_to_the_side_that_thought() {
        let mut shadow = after_a_move_of(10, 1);
        assert_eq!(seconds_left(&mut shadow, &position('b', 5), 60), 60);
        assert_eq!(seconds_left(&mut shadow, &position('w', 6), 59), 50);
    }

    #[test]
    fn a_clock_that_does_not_run_is_not_run_down() {
        let mut shadow = ShadowClock::default();
        for number in 1..50 {
            assert_eq!(seconds_left(&mut shadow, &position('w', number), 60), 60);
            shadow.enter(&position('w', number), Duration::from_secs(3), Duration::ZERO);
        }
    }

    #[test]
    fn it_never_shows_more_than_the_real_clock() {
        assert_eq!(seconds_left(&mut after_a_move_of(1, 10), &position('w', 6), 50), 50);
    }

    #[test]
    fn another_game_or_a_reset_clock_starts_afresh() {
        assert_eq!(seconds_left(&mut after_a_move_of(10, 1), &position('w', 1), 60), 60);
        assert_eq!(seconds_left(&mut after_a_move_of(10, 1), &position('w', 6), 5), 5);
    }
}
