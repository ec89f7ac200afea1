//! How much of a clock one move may use. The same rules serve the wall clock and the simulated one.

use std::time::Duration;

/// Without a control ahead, the time in hand is spread over this many moves.
const HORIZON: u32 = 26;
/// A control further off than this is planned for as if it were this near: early moves decide more games.
const FURTHEST_CONTROL: u32 = 30;
/// Never planned for, so that a busy computer can stall the program without losing it the game. Nothing
/// stalls a simulated clock.
pub const WALL_RESERVE: Duration = Duration::from_millis(150);
/// A move that is in trouble may take this many times its target.
const STRETCH: u32 = 4;
/// The largest share of the clock that one move may take, and the same for the last move before a control.
const LARGEST_SHARE: f64 = 0.5;
const LAST_MOVE_SHARE: f64 = 0.8;
/// Even when the overhead of the moves ahead would use the whole clock, a move gets this share of it.
const SMALLEST_SHARE: f64 = 0.01;
/// The shares of a clock and of a fixed time that no overhead takes away: an unsearched move loses too.
const CLOCK_FLOOR: f64 = 0.02;
const FIXED_TIME_FLOOR: f64 = 0.5;
/// Longer clocks count as this long, so that no arithmetic on them overflows.
const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);

/// The mover's chess clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameClock {
    /// Time left.
    pub remaining: Duration,
    /// Time added after each move.
    pub increment: Duration,
    /// Moves up to the next control, this one included.
    pub moves_to_go: Option<u32>,
}

#[cfg(test)]
impl GameClock {
    pub(crate) fn from_millis(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> GameClock {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        GameClock { remaining, increment, moves_to_go }
    }
}

/// The time given to one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// What an ordinary move should take. A fixed time for each move has no target and is used in full.
    pub target: Option<Duration>,
    /// When the search is cut off, finished or not.
    pub limit: Duration,
}

impl TimeBudget {
    /// The budget under a clock, a fixed time for the move, or both. Every move loses `overhead`, and
    /// `reserve` stays on the clock.
    pub fn new(
        clock: Option<GameClock>,
        move_time: Option<Duration>,
        overhead: Duration,
        reserve: Duration,
    ) -> Option<TimeBudget> {
        let fixed = move_time.map(|time| usable(time, overhead, FIXED_TIME_FLOOR));
        match clock.map(|clock| TimeBudget::from_clock(clock, overhead, reserve)) {
            Some(share) => Some(TimeBudget { limit: share.limit.min(fixed.unwrap_or(LONGEST)), ..share }),
            None => fixed.map(|limit| TimeBudget { target: None, limit }),
        }
    }

    fn from_clock(clock: GameClock, overhead: Duration, reserve: Duration) -> TimeBudget {
        let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);
        let moves = moves_to_go.map_or(HORIZON, |moves| moves.min(FURTHEST_CONTROL));
        let usable = usable(clock.remaining, overhead, CLOCK_FLOOR);
        // This move's increment comes only after it, so just the later ones count.
        let income = clock.increment.min(LONGEST) * (moves - 1);
        let reserve = if moves == 1 { Duration::ZERO } else { reserve };
        let pool = (usable + income).saturating_sub(reserve + overhead * (moves - 1));
        let target = (pool / moves).max(usable.mul_f64(SMALLEST_SHARE));
        let most = usable.mul_f64(if moves == 1 { LAST_MOVE_SHARE } else { LARGEST_SHARE });
        TimeBudget { target: Some(target.min(most)), limit: (target * STRETCH).min(most) }
    }
}

fn usable(time: Duration, overhead: Duration, floor: f64) -> Duration {
    let time = time.min(LONGEST);
    time.saturating_sub(overhead).max(time.mul_f64(floor))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn budget(clock: GameClock) -> TimeBudget {
        TimeBudget::from_clock(clock, OVERHEAD, WALL_RESERVE)
    }

    #[test]
    fn each_kind_of_limit_gives_its_target_and_its_cut_off() {
        let clock = |remaining, increment, moves| Some(GameClock::from_millis(remaining, increment, moves));
        // The clock, the fixed time and the overhead, and the target and the limit that they give.
        for (clock, fixed, overhead, expected) in [
            // Clock and increments are spread over the horizon.
            (clock(27_150, 1_000, None), None, 0, (Some(2_000), 8_000)),
            // The last move before a control gets most of the clock.
            (clock(210, 0, Some(1)), None, 10, (Some(160), 160)),
            // An increment is not spent before it is earned.
            (clock(0, 5_000, None), None, 10, (Some(0), 0)),
            // A fixed time is used in full, unless the clock is shorter.
            (None, Some(1_000), 10, (None, 990)),
            (clock(300, 0, None), Some(1_000), 10, (Some(2), 11)),
            // An overhead longer than the time still leaves a search.
            (None, Some(1_000), 2_000, (None, 500)),
            (clock(1_000, 0, Some(1)), None, 2_000, (Some(16), 16)),
        ] {
            let (fixed, overhead) = (fixed.map(Duration::from_millis), Duration::from_millis(overhead));
            let TimeBudget { target, limit } = TimeBudget::new(clock, fixed, overhead, WALL_RESERVE).unwrap();
            assert_eq!((target.map(|time| time.as_millis()), limit.as_millis()), expected, "{clock:?}");
        }
        assert_eq!(TimeBudget::new(None, None, OVERHEAD, WALL_RESERVE), None);
    }

    #[test]
    fn a_long_bullet_game_never_eats_into_the_reserve() {
        let mut clock = GameClock::from_millis(1_000, 10, None);
        for _ in 0..500 {
            let spent = budget(clock).target.unwrap() * 2 + OVERHEAD / 2;
            clock.remaining = clock.remaining - spent + clock.increment;
            assert!(clock.remaining >= WALL_RESERVE);
        }
    }

    #[test]
    fn a_bullet_clock_survives_every_move_running_to_its_limit() {
        let mut clock = GameClock::from_millis(1_000, 10, None);
        for _ in 0..500 {
            let spent = budget(clock).limit + OVERHEAD * 9 / 10;
            clock.remaining = clock.remaining.checked_sub(spent).expect("time is left") + clock.increment;
        }
        assert!(clock.remaining >= OVERHEAD);
    }

    proptest! {
        #[test]
        fn never_allots_more_than_is_left(
            (remaining, increment, moves_to_go) in any::<(u64, u64, Option<u32>)>(),
            shifts in (0..64u32, 0..64u32, 0..32u32),
        ) {
            let moves_to_go = moves_to_go.map(|moves| moves >> shifts.2);
            let clock = GameClock::from_millis(remaining >> shifts.0, increment >> shifts.1, moves_to_go);
            let budget = budget(clock);
            prop_assert!(budget.limit <= clock.remaining.saturating_sub(OVERHEAD).max(clock.remaining / 50));
            prop_assert!(budget.target.unwrap() <= budget.limit);
        }
    }
}
