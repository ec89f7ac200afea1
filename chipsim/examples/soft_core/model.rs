//! A chip that is only a small processor: it runs alpha-beta in software, and counts material.

use chipsim::{
    Answer, Board, ChipFailure, ChipModel, Counters, Cycles, Ending, Frame, FrameError, Job, MAX_PLY,
    MoveCode, Reply, Request, Score, State, Supervisor, Window,
};
use shakmaty::{CastlingMode, Chess, Color, FromSetup, Move, Position, PositionError, Role, Setup, Square};

/// What its program is assumed to take to read a job, and to make and judge a position.
pub const CYCLES_A_JOB: u64 = 50;
pub const CYCLES_A_POSITION: u64 = 400;

#[derive(Default)]
pub struct SoftCore {
    counters: Counters,
    last_job: Option<Job>,
}

impl ChipModel for SoftCore {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer {
        match Request::decode(frame) {
            Ok(Request::Job(job)) => self.run(job, supervisor).map(Some),
            Ok(Request::LoadTables { .. } | Request::LoadNetwork { .. } | Request::Cancel(_)) => Ok(None),
            other => Ok(Some(Frame::of_refusal(other.err().unwrap_or(FrameError::Kind)))),
        }
    }

    /// It learns nothing from a job, so it has nothing to forget before it runs the job again.
    fn cancel_at(&mut self, cancel: &Frame, cycle: Cycles, supervisor: Supervisor) -> Answer {
        let job = self.last_job.filter(|job| Request::decode(cancel) == Ok(Request::Cancel(job.tag)));
        job.map(|job| self.run(job.stopped_at(cycle), supervisor)).transpose()
    }

    fn counters(&mut self) -> &mut Counters {
        &mut self.counters
    }
}

impl SoftCore {
    fn run(&mut self, job: Job, supervisor: Supervisor) -> Result<Frame, ChipFailure> {
        self.last_job = Some(job);
        self.counters.ledger.charge(State::Load, Cycles(CYCLES_A_JOB));
        let reply = Reply::cancelled(job.tag, Cycles(CYCLES_A_JOB));
        let mut run = Run { job, supervisor, counters: &mut self.counters, reply };
        let reply = match run.search(&position(&job.board)?, job.ply, job.window) {
            Ok(score) => {
                Reply { ending: Ending::Searched, score, bound: job.window.bound(score), ..run.reply }
            }
            Err(ending) => Reply { ending, ..run.reply },
        };
        Ok(reply.encode())
    }
}

struct Run<'a> {
    job: Job,
    supervisor: Supervisor<'a>,
    counters: &'a mut Counters,
    reply: Reply,
}

impl Run<'_> {
    fn search(&mut self, position: &Chess, ply: usize, mut window: Window) -> Result<Score, Ending> {
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return Ok(if position.is_check() { -Score::mate_at(ply) } else { Score::DRAW });
        }
        let mut best = -Score::INFINITE;
        if ply >= (self.job.ply + self.job.depth.0 as usize).min(MAX_PLY - 1) {
            moves.retain(|m| m.is_capture() && ply + 1 < MAX_PLY);
            best = material(position, position.turn()) - material(position, !position.turn()).0;
        }
        moves.sort_by_key(|m| (std::cmp::Reverse(m.capture()), m.role()));
        for m in moves {
            window.alpha = window.alpha.max(best);
            if window.alpha >= window.beta {
                break;
            }
            self.count_position(ply + 1)?;
            let score = -self.search(&position.clone().play(m).expect("it is legal"), ply + 1, -window)?;
            if score > window.alpha && ply == self.job.ply {
                self.reply.best = code(m);
            }
            best = best.max(score);
        }
        Ok(best)
    }

    fn count_position(&mut self, ply: usize) -> Result<(), Ending> {
        let Reply { positions, cycles, .. } = &mut self.reply;
        if self.job.cycle_limit.is_some_and(|limit| *cycles >= limit) || !(self.supervisor)(*cycles) {
            return Err(Ending::Cancelled);
        }
        if self.job.budget > 0 && *positions == self.job.budget.into() {
            return Err(Ending::OverBudget);
        }
        (*positions, *cycles) = (*positions + 1, *cycles + Cycles(CYCLES_A_POSITION));
        self.counters.by_ply[ply] += 1;
        self.counters.ledger.charge(State::Make, Cycles(CYCLES_A_POSITION));
        Ok(())
    }
}

fn material(position: &Chess, side: Color) -> Score {
    let counts = position.board().material_side(side).into_iter();
    Score(counts.zip(chipsim::Role::ALL).take(5).map(|(count, role)| i32::from(count) * role.worth()).sum())
}

fn position(board: &Board) -> Result<Chess, ChipFailure> {
    let color = |color| Color::from_white(color == chipsim::Color::White);
    let mut setup = Setup { turn: color(board.turn()), ..Setup::empty() };
    for square in Square::ALL {
        if let Some((side, role)) = board.piece_at(chipsim::Square::new(square.into())) {
            setup.board.set_piece_at(square, Role::ALL[role as usize].of(color(side)));
        }
    }
    setup.ep_square = board.passing_file().map(|file| Square::ALL[setup.turn.fold_wb(40, 16) + file]);
    Ok(Chess::from_setup(setup, CastlingMode::Standard).or_else(PositionError::ignore_too_much_material)?)
}

fn code(m: Move) -> MoveCode {
    let [from, to] = [m.from().unwrap_or(m.to()), m.to()].map(|square| chipsim::Square::new(square.into()));
    MoveCode::new(from, to, m.promotion().map(|role| chipsim::Role::ALL[role as usize - 1]))
}
