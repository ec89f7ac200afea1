//! The split of 1986, `search.handoff = "moves"`: the host searches, and a chip on its tester gives it each move but
//! the hash move and castling. The host checks that the chip gives every legal move exactly once.

use chipsim::{MoveCode, Request, with_best_instructions};
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Move, Position};

use super::Serial;
use crate::alphabeta::{MovePicker, NodeContext, Search, Step, recording};
use crate::error::SearchError;
use crate::rules::{LegalMoves, Node, legal_move, move_code};
use crate::timing::{Halt, Searched};

/// Tells the chip of a step. Castling and a null move reach it as a new position.
#[inline]
pub(super) fn follow(search: &mut Search<Serial>, step: Step) -> Searched<()> {
    search.spend_work()?;
    search.runtime.hardware.tell(match step {
        Step::Root(root) => Request::SetPosition { board: root.board, is_root: true },
        Step::Down(Some(m), _) if !m.is_castle() => Request::Make(move_code(m)),
        Step::Down(_, child) => Request::SetPosition { board: child.board, is_root: false },
        Step::Up => Request::Unmake,
    })
}

/// While the chip has moves to give, the picker's list holds those that it has given.
pub(super) fn pick(
    search: &mut Search<Serial>,
    context: &NodeContext,
    picker: &mut MovePicker,
) -> Searched<Option<Move>> {
    if let Some(m) = picker.take_hash_move(context) {
        return Ok(Some(m));
    }
    while picker.is_unlisted() {
        let code =
            ask(search, picker.moves.last().map_or(MoveCode::NONE, |&m| move_code(m)), picker.captures_only)?;
        if code == MoveCode::NONE {
            keep_castling(context, picker)?;
            break;
        }
        let is_due = |m: &Move| picker.is_of_its_kind(*m) && !m.is_castle() && !picker.has_listed(*m);
        let Some(m) = legal_move(&context.node.position, code).filter(is_due) else {
            return Err(fault(context.node, "wrongly gave", code));
        };
        picker.list_one(m);
        if picker.allows(context, m) && code != context.hash_move && !picker.is_pruned_quiet(context, m) {
            return Ok(Some(m));
        }
    }
    Ok(picker.next(search.shared, &search.path, context))
}

#[inline]
fn ask(search: &mut Search<Serial>, after: MoveCode, captures_only: bool) -> Searched<MoveCode> {
    search.spend_work()?;
    let (answer, cycle) =
        (search.runtime.hardware.next_move(after, captures_only)?, search.runtime.hardware.meter.cycle);
    recording::amend(search, |trace, node| trace.add_request(node, (after, captures_only), answer, cycle));
    Ok(answer)
}

/// Leaves the picker with the moves that the chip has not given, which may only be castling.
fn keep_castling(context: &NodeContext, picker: &mut MovePicker) -> Searched<()> {
    let (node, mut count) = (context.node, 0);
    with_best_instructions(
        #[inline(always)]
        || {
            LegalMoves::of(&node.position, node.in_check).for_each(
                picker.captures_only,
                #[inline(always)]
                |m| count += usize::from(picker.is_of_its_kind(m)),
            )
        },
    );
    if count == picker.moves.len() {
        picker.end();
        return Ok(());
    }
    let mut left = node.position.legal_moves();
    left.retain(|m| picker.is_of_its_kind(*m));
    for given in std::mem::replace(&mut picker.moves, left) {
        picker.take(Some(given));
    }
    if let Some(&missing) = picker.moves.iter().find(|m| !m.is_castle()) {
        return Err(fault(node, "left out", move_code(missing)));
    }
    picker.go_on_with_list(context);
    Ok(())
}

#[cold]
fn fault(node: &Node, deed: &str, code: MoveCode) -> Halt {
    let fen = Fen::from_position(&node.position, EnPassantMode::Legal).to_string();
    Halt::Failed(Box::new(SearchError::ChipMoves { fault: format!("{deed} the move {code}"), fen }))
}

#[cfg(test)]
mod tests {
    use chipsim::evaluation::Tables;
    use chipsim::{Depth, Simulator, Window};

    use super::*;
    use crate::alphabeta::{Memory, SearchTarget, Shared};
    use crate::machine::Parameters;
    use crate::offload::Offload;
    use crate::rules::{Path, position};
    use crate::timing::{Chips, Hardware};
    use crate::{Game, Handoff, Limits, Machine};

    /// The error of a host that searches one position while its chip holds another.
    fn complaint(on_host: &str, on_chip: &str) -> Option<String> {
        let [root, held] = [on_host, on_chip].map(|fen| Node::new(position(fen)));
        let (mut machine, limits, evaluation) =
            (Machine::default(), Limits::default(), Tables::material().into());
        machine.search.handoff = Handoff::Moves;
        let chips = Chips::new(&machine, Simulator::default()).unwrap();
        let hardware = &mut Hardware::start(&machine, chips, &evaluation, &limits, None).unwrap();
        let shared =
            Shared::new(Parameters::new(&machine, &evaluation, None), Memory::new(&machine), &evaluation);
        let (offload, path) = (&Offload::new(&machine), Path::new(&Game::new(root.position.clone())));
        let mut search = Search::new(&shared, Serial { hardware, offload }, path);
        follow(&mut search, Step::Root(&held)).unwrap();
        match search
            .search(&root, SearchTarget { depth: Depth(1), window: Window::FULL, expects_cutoff: false })
        {
            Err(Halt::Failed(error)) => Some(error.to_string()),
            _ => None,
        }
    }

    #[test]
    fn a_wrong_or_missing_move_from_the_chip_is_an_error() {
        let (one_pawn, two_pawns) = ("7k/8/8/8/8/P7/8/K7 w - - 0 1", "7k/8/8/8/8/P6P/8/K7 w - - 0 1");
        assert_eq!(complaint(one_pawn, one_pawn), None);
        let wrong = format!("the chip wrongly gave the move h3h4 in the position {one_pawn}");
        assert_eq!(complaint(one_pawn, two_pawns), Some(wrong));
        let missing = format!("the chip left out the move h3h4 in the position {two_pawns}");
        assert_eq!(complaint(two_pawns, one_pawn), Some(missing));
    }
}
