// A job, its result, and the registers of one ply.
package search_pkg;
  import plywire_pkg::*;
  import generator_pkg::*;

  localparam score_t INFINITE = 16'sd32001;
  localparam score_t MATE = 16'sd32000;

  typedef logic signed [21:0] margin_t;  // Wide enough for the largest margin at the greatest depth.
  typedef logic [3:0] priority_t;
  typedef logic [8:0] count_t;

  typedef enum logic [1:0] {
    UPPER,
    LOWER,
    EXACT
  } bound_t;

  // Where a move captured, if it did.
  typedef struct packed {
    logic captured;
    square_t square;
  } capture_t;

  typedef struct packed {
    passing_t passing;
    depth_t depth;
    logic exhaustive;
    ply_t ply;
    logic [7:0] horizon;
    code_t hint;
    capture_t last_capture;
    score_t alpha;
    score_t beta;
    score_t root_score;
    logic [31:0] budget;
    score_t two_plies_before;
    score_t one_ply_before;
  } job_t;

  // An entry of the transposition table.
  typedef struct packed {
    bound_t bound;
    score_t score;
    depth_t depth;
    logic [14:0] move;
  } table_entry_t;

  // Where a ply's moves come from. A stage is named after the last move that it gave. The moves of those from
  // AT_QUIETS on may be reduced.
  typedef enum logic [2:0] {
    AT_CAPTURES,
    AT_HINT,
    AT_FIRST_KILLER,
    AT_SECOND_KILLER,
    AT_LOSING_CAPTURES,
    AT_QUIETS,
    BEFORE_RANKS,
    AT_RANKS
  } stage_t;

  typedef struct packed {
    // ChipTest's.
    depth_t depth;
    score_t alpha;
    score_t beta;
    score_t best;
    logic in_check;
    passing_t passing;
    stage_t stage;
    cursor_t cursor;
    // Moves that are tried out of turn.
    code_t hint;
    cursor_t recalled;
    logic holds_recalled;  // The move in hand is that one, and not the cursor's.
    logic skipped_second_killer;
    logic [3:0][11:0] losing;  // The captures that are put off, the first lowest. A promotion never is.
    logic [2:0] losing_count;
    // Ranked quiet moves.
    logic only_checks;
    logic has_priorities;
    priority_t last_priority;
    // Pruning. Until it is evaluated, a ply has the evaluation of two plies before.
    score_t evaluation;
    score_t estimate;  // The evaluation, or the table's score where that is the better guess.
    score_t one_ply_before;
    logic improving;
    logic follows_null_move;
    logic is_reduced;
    count_t searched;
    capture_t last_capture;
    // The transposition table.
    logic raised_alpha;
    logic [14:0] best_move;
  } node_t;

  function automatic logic is_win(score_t score);
    return score > EVALUATION_LIMIT;
  endfunction

  function automatic logic is_loss(score_t score);
    return score < -EVALUATION_LIMIT;
  endfunction

  function automatic score_t mate_at(ply_t ply);
    return MATE - score_t'({9'd0, ply});
  endfunction

  function automatic depth_t less(depth_t depth, logic [7:0] plies);
    return 8'(depth) > plies ? depth - depth_t'(plies) : '0;
  endfunction

  function automatic margin_t worth(role_t role);
    case (role)
      PAWN: return 22'sd100;
      KNIGHT, BISHOP: return 22'sd325;
      ROOK: return 22'sd500;
      QUEEN: return 22'sd975;
      default: return '0;
    endcase
  endfunction
endpackage
