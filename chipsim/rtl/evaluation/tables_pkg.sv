// The layout of the tables: the first entry of each, as in the model's `Table`.
package tables_pkg;
  import plywire_machine::*;

  localparam int BISHOP_PAIR = 384;
  localparam int TEMPO = BISHOP_PAIR + 1;

  localparam int SUPPORTED = TEMPO + 1;
  localparam int PHALANX = SUPPORTED + 8;
  localparam int BACKWARD = PHALANX + 8;
  localparam int RAMMED = BACKWARD + 2;
  localparam int CENTRE_CONTROL = RAMMED + 8;
  localparam int KING_COVER = CENTRE_CONTROL + 1;
  localparam int KING_STORM = KING_COVER + 128;
  localparam int PAWNLESS_LEAD = KING_STORM + 3;
  localparam int KING_HUNT = PAWNLESS_LEAD + 3;
  localparam int OPPOSITE_BISHOPS = KING_HUNT + 2;

  localparam int PASSED = OPPOSITE_BISHOPS + 1;
  localparam int PASSED_CONNECTED = PASSED + 8;
  localparam int CANDIDATE = PASSED_CONNECTED + 8;
  localparam int PASSED_BLOCKED = CANDIDATE + 8;
  localparam int PASSED_OWN_KING = PASSED_BLOCKED + 8;
  localparam int PASSED_ENEMY_KING = PASSED_OWN_KING + 8;
  localparam int UNSTOPPABLE = PASSED_ENEMY_KING + 8;

  localparam int DOUBLED = UNSTOPPABLE + 1;
  localparam int ISOLATED = DOUBLED + 4;
  localparam int ROOK_FILE = ISOLATED + 2;
  localparam int ROOKS_DOUBLED = ROOK_FILE + 2;
  localparam int ROOK_BEHIND_PASSER = ROOKS_DOUBLED + 1;
  localparam int KING_FILE = ROOK_BEHIND_PASSER + 1;
  localparam int LAST_ENTRY = KING_FILE + 2;

  function automatic bit is_within(int rank, int lowest, int highest);
    return rank >= lowest && rank <= highest;
  endfunction

  // Whether a fitted unit can count this entry. No pawn is supported on its first rank, for example.
  function automatic bit is_counted(int entry);
    if (entry < PHALANX) return PAWN_STRUCTURE && is_within(entry - SUPPORTED, 2, 6);
    if (entry < BACKWARD) return PAWN_STRUCTURE && is_within(entry - PHALANX, 1, 6);
    if (entry < RAMMED) return PAWN_STRUCTURE;
    if (entry < CENTRE_CONTROL) return PAWN_STRUCTURE && is_within(entry - RAMMED, 1, 5);
    if (entry < PASSED) return PAWN_STRUCTURE && (entry < KING_COVER || entry >= KING_STORM);
    if (entry < PASSED_BLOCKED) return PASSED_PAWNS && is_within((entry - PASSED) % 8, 1, 6);
    if (entry < UNSTOPPABLE) return PASSED_PAWNS && is_within((entry - PASSED) % 8, 3, 6);
    return entry < DOUBLED ? PASSED_PAWNS : FILES;
  endfunction
endpackage
