// The controller's steps. Several steps can be one state of the ledger, since they use the same logic for
// different ends.
package step_pkg;
  import plywire_pkg::*;
  import generator_pkg::*;

  // A step's top bits are what it asks of the array, which has no time to wait for a decoder.
  typedef enum logic [8:0] {
    ENGINE_IDLE = {NO_LOOK, 5'd0},
    // Entering a position.
    EXTEND,
    EVALUATE_RECAPTURE,
    REDUCE,
    // Ending it without a move.
    PROBE_TABLE,
    EVALUATE_NODE,
    TEST_ENTRY,
    TEST_NODE,
    MAKE_NULL_MOVE,
    UNMAKE_NULL_MOVE,
    DECIDE_NULL_MOVE,
    // Skipping a move.
    TEST_QUIET,
    STACK_PRIORITIES,
    TEST_CAPTURE,
    BEGIN_SEE,
    // Searching it.
    MAKE_MOVE,
    UNMAKE_ILLEGAL,
    DECIDE_REDUCED,
    UNMAKE_MOVE,
    DECIDE_MOVE,
    // Remembering the result.
    LEARN_KILLER,
    FETCH_HISTORY,
    LEARN_HISTORY,
    STORE_ENTRY,
    // Looking something up.
    ENTER = {FIRST_VICTIM, 5'd0},
    ENTER_AGAIN,
    TEST_CHECK = {OWN_KING, 5'd0},
    FIND_EVASION = {FIRST_EVASION, 5'd0},
    RECALL_MOVE = {RECALLED, 5'd0},
    SEEK_VICTIM = {NEXT_VICTIM, 5'd0},
    RANK_QUIETS = {ONE_ROLE, 5'd0},
    SEEK_AGGRESSOR = {AGGRESSOR, 5'd0},
    FIND_CHECKS = {ENEMY_KING, 5'd0},
    STEP_SEE = {CAPTURER, 5'd0}
  } step_t;

  // Where the controller passes a choice on, within one clock.
  typedef enum logic [4:0] {
    CHOSEN,
    SEARCH,
    TRY_EVALUATION,
    TRY_GUESS,
    TRY_NULL_MOVE,
    BEGIN_MOVES,
    TRY_HINT,
    CONSIDER,
    TRY_SEE,
    NEXT_MOVE,
    TRY_VICTIM,
    TRY_FIRST_KILLER,
    TRY_SECOND_KILLER,
    TRY_QUIETS,
    TRY_LOSING_CAPTURE,
    UPDATE_HISTORY,
    CONCLUDE,
    LEAVE
  } junction_t;

  // What the controller has chosen for the next clock.
  typedef struct packed {
    step_t step;
    search_pkg::node_t node;
    code_t code;  // The move to recall, or else the one in hand.
    logic is_over_budget;
    logic finishes;
  } choice_t;

  // A step that waits for the evaluation shows what that is doing.
  function automatic state_t state_of(step_t step, state_t awaited);
    case (step)
      ENTER, ENTER_AGAIN, FIND_EVASION, SEEK_VICTIM: return FIND_VICTIM;
      TEST_CHECK, FIND_CHECKS: return CHECK_TEST;
      EXTEND, REDUCE, TEST_ENTRY, TEST_NODE, TEST_QUIET, TEST_CAPTURE, BEGIN_SEE: return SELECT;
      EVALUATE_NODE, EVALUATE_RECAPTURE: return awaited;
      PROBE_TABLE: return PROBE;
      MAKE_NULL_MOVE, UNMAKE_NULL_MOVE: return NULL_MOVE;
      DECIDE_NULL_MOVE, DECIDE_REDUCED, DECIDE_MOVE: return DECIDE;
      RECALL_MOVE: return RECALL;
      RANK_QUIETS, STACK_PRIORITIES: return RANK;
      SEEK_AGGRESSOR: return FIND_AGGRESSOR;
      STEP_SEE: return EXCHANGE;
      MAKE_MOVE: return awaited == ACCUMULATE ? ACCUMULATE : MAKE;
      UNMAKE_ILLEGAL, UNMAKE_MOVE: return UNMAKE;
      LEARN_KILLER, LEARN_HISTORY: return LEARN;
      FETCH_HISTORY: return FETCH;
      STORE_ENTRY: return STORE;
      default: return IDLE;
    endcase
  endfunction
endpackage
