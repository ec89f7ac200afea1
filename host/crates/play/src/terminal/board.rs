//! The board as text, with the players, their clocks and the last moves beside it.

use std::time::Duration;

use console::Style;
use search::Game;
use shakmaty::{ByColor, Color, File, Move, Piece, Position, Rank, Role, Square};

use super::console::Look;
use crate::analysis;

/// Of the 256 colours of a terminal, for dark and for light squares. Both white and black men show on each.
const SQUARES: [u8; 2] = [137, 180];
const LAST_MOVE: [u8; 2] = [100, 143];
const CHECK: u8 = 167;
const MEN: ByColor<u8> = ByColor { white: 231, black: 16 };
/// The ranks between those of the two players show a move each, but for a gap on either side.
const LISTED_MOVES: usize = 4;

/// The position of `game`, with `bottom`'s men at the bottom and each side's caption beside its first rank.
pub fn draw(game: &Game, bottom: Color, captions: &ByColor<String>, look: Look) -> String {
    let (mut ranks, mut files) = (Rank::ALL, File::ALL);
    if bottom.is_white() {
        ranks.reverse()
    } else {
        files.reverse()
    }
    let mut beside = vec![caption(game, !bottom, captions), String::new()];
    beside.extend(last_moves(game));
    beside.resize(ranks.len() - 1, String::new());
    beside.push(caption(game, bottom, captions));
    let row = |(rank, beside): (Rank, String)| {
        let squares = files.map(|file| square(game, Square::from_coords(file, rank), look)).concat();
        format!(" {rank} {squares}   {beside}").trim_end().to_owned() + "\n"
    };
    let rows: String = ranks.into_iter().zip(beside).map(row).collect();
    format!("\n{rows}  {}\n", files.map(|file| format!("  {file}")).concat())
}

/// A clock's time, with tenths when little is left.
pub fn clock(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..20 => format!("0:{seconds:02}.{}", time.subsec_millis() / 100),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn square(game: &Game, square: Square, look: Look) -> String {
    let position = game.position();
    let piece = position.board().piece_at(square);
    let has_moved =
        game.moves().last().is_some_and(|&last| squares_of(last, !position.turn()).contains(&square));
    if !look.colours {
        let sign = piece.map_or('.', |piece| sign(piece, look));
        return if has_moved { format!("[{sign}]") } else { format!(" {sign} ") };
    }
    let is_in_check = position.is_check() && piece == Some(position.turn().king());
    let shades = if has_moved { LAST_MOVE } else { SQUARES };
    let style = Style::new().force_styling(true).bold();
    let style = style.on_color256(if is_in_check { CHECK } else { shades[usize::from(square.is_light())] });
    let (sign, colour) = piece.map_or((' ', Color::White), |piece| (sign(piece, look), piece.color));
    style.color256(MEN[colour]).apply_to(format!(" {sign} ")).to_string()
}

/// Castling shows as the king's move.
fn squares_of(played: Move, mover: Color) -> [Square; 2] {
    let to = played.castling_side().map_or(played.to(), |side| side.king_to(mover));
    [played.from().unwrap_or(to), to]
}

/// A solid figure takes a colour better than an outline does.
fn sign(piece: Piece, look: Look) -> char {
    let is_solid = look.colours || piece.color.is_black();
    let figurines = if is_solid {
        ['♟', '♞', '♝', '♜', '♛', '♚']
    } else {
        ['♙', '♘', '♗', '♖', '♕', '♔']
    };
    if look.figurines { figurines[piece.role as usize - 1] } else { piece.char() }
}

/// With the side's lead in material, in pawns.
fn caption(game: &Game, colour: Color, captions: &ByColor<String>) -> String {
    let material = |colour| -> usize {
        let men = game.position().board().material_side(colour);
        Role::ALL.into_iter().zip([1, 3, 3, 5, 9]).map(|(role, pawns)| usize::from(men[role]) * pawns).sum()
    };
    match material(colour).saturating_sub(material(!colour)) {
        0 => captions[colour].clone(),
        lead => format!("{}  +{lead}", captions[colour]),
    }
}

fn last_moves(game: &Game) -> Vec<String> {
    let (mut position, mut rest, mut rows) = (game.start().clone(), game.moves(), Vec::new());
    while !rest.is_empty() {
        let row;
        (row, rest) = rest.split_at(position.turn().fold_wb(2, 1).min(rest.len()));
        rows.push(analysis::numbered(&position, row));
        row.iter().for_each(|&played| position.play_unchecked(played));
    }
    rows.split_off(rows.len().saturating_sub(LISTED_MOVES))
}

#[cfg(test)]
mod tests {
    use plywire_io::formats::moves;

    use super::*;

    #[test]
    fn a_plain_board_marks_the_last_move_from_blacks_side() {
        let mut game = Game::default();
        for text in ["e4", "d5", "exd5"] {
            game.play(moves::parse(game.position(), text).unwrap());
        }
        let captions = ByColor { white: "White".to_owned(), black: "Black".to_owned() };
        let expected = "
 1  R  N  B  K  Q  B  N  R    White  +1
 2  P  P  P  .  P  P  P  P
 3  .  .  .  .  .  .  .  .    1. e4 d5
 4  .  .  . [.] .  .  .  .    2. exd5
 5  .  .  .  . [P] .  .  .
 6  .  .  .  .  .  .  .  .
 7  p  p  p  p  .  p  p  p
 8  r  n  b  k  q  b  n  r    Black
    h  g  f  e  d  c  b  a
";
        assert_eq!(draw(&game, Color::Black, &captions, Look { colours: false, figurines: false }), expected);
    }
}
