// The controller's steps. Several steps can be one state of the ledger, since they use the same logic for
// different ends.
package step_pkg;
  import plywire_pkg::*;
  import generator_pkg::*;

  typedef enum logic [5:0] {
    ENGINE_IDLE,
    // Entering a position.
    ACCUMULATE_ROOT,
    ENTER,
    ACCUMULATE_MOVE,
    TEST_CHECK,
    EXTEND,
    MULTIPLY_RECAPTURE,
    EVALUATE_RECAPTURE,
    REDUCE,
    ENTER_AGAIN,
    // Ending it without a move.
    PROBE_TABLE,
    MULTIPLY_NODE,
    EVALUATE_NODE,
    TEST_ENTRY,
    TEST_NODE,
    MAKE_NULL_MOVE,
    UNMAKE_NULL_MOVE,
    DECIDE_NULL_MOVE,
    // Finding its moves.
    FIND_EVASION,
    RECALL_MOVE,
    SEEK_VICTIM,
    RANK_QUIETS,
    SEEK_AGGRESSOR,
    // Skipping a move.
    TEST_QUIET,
    FIND_CHECKS,
    STACK_PRIORITIES,
    TEST_CAPTURE,
    BEGIN_SEE,
    STEP_SEE,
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
    STORE_ENTRY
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

  function automatic state_t state_of(step_t step);
    case (step)
      ACCUMULATE_ROOT, ACCUMULATE_MOVE: return ACCUMULATE;
      ENTER, ENTER_AGAIN, FIND_EVASION, SEEK_VICTIM: return FIND_VICTIM;
      TEST_CHECK, FIND_CHECKS: return CHECK_TEST;
      EXTEND, REDUCE, TEST_ENTRY, TEST_NODE, TEST_QUIET, TEST_CAPTURE, BEGIN_SEE: return SELECT;
      MULTIPLY_NODE, MULTIPLY_RECAPTURE: return MULTIPLY;
      EVALUATE_NODE, EVALUATE_RECAPTURE: return EVALUATE;
      PROBE_TABLE: return PROBE;
      MAKE_NULL_MOVE, UNMAKE_NULL_MOVE: return NULL_MOVE;
      DECIDE_NULL_MOVE, DECIDE_REDUCED, DECIDE_MOVE: return DECIDE;
      RECALL_MOVE: return RECALL;
      RANK_QUIETS, STACK_PRIORITIES: return RANK;
      SEEK_AGGRESSOR: return FIND_AGGRESSOR;
      STEP_SEE: return EXCHANGE;
      MAKE_MOVE: return MAKE;
      UNMAKE_ILLEGAL, UNMAKE_MOVE: return UNMAKE;
      LEARN_KILLER, LEARN_HISTORY: return LEARN;
      FETCH_HISTORY: return FETCH;
      STORE_ENTRY: return STORE;
      default: return IDLE;
    endcase
  endfunction

  function automatic look_t look_of(step_t step);
    case (step)
      ENTER, ENTER_AGAIN: return FIRST_VICTIM;
      FIND_EVASION: return FIRST_EVASION;
      SEEK_VICTIM: return NEXT_VICTIM;
      RANK_QUIETS: return ONE_ROLE;
      SEEK_AGGRESSOR: return AGGRESSOR;
      RECALL_MOVE: return RECALLED;
      STEP_SEE: return CAPTURER;
      TEST_CHECK: return OWN_KING;
      FIND_CHECKS: return ENEMY_KING;
      default: return NO_LOOK;
    endcase
  endfunction
endpackage
