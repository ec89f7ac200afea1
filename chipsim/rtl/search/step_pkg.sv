// The controller's steps. Several steps can be one state of the ledger, since they use the same logic for
// different ends.
package step_pkg;
  import plywire_pkg::*;
  import generator_pkg::*;

  typedef enum logic [5:0] {
    REST,
    // Entering a position.
    FOLLOW_ROOT,
    ENTER,
    FOLLOW_MOVE,
    TEST_CHECK,
    EXTEND,
    WEIGH_RECAPTURE,
    JUDGE_RECAPTURE,
    REDUCE,
    ENTER_AGAIN,
    // Ending it without a move.
    PROBE_TABLE,
    WEIGH,
    JUDGE,
    TEST_SLIP,
    PASS,
    UNDO_PASS,
    DECIDE_PASS,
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
    BEGIN_EXCHANGE,
    STEP_EXCHANGE,
    // Searching it.
    MAKE_MOVE,
    UNDO_ILLEGAL,
    DECIDE_REDUCED,
    UNDO_MOVE,
    DECIDE_MOVE,
    // Remembering the result.
    LEARN_KILLER,
    FETCH_HISTORY,
    LEARN_HISTORY,
    STORE_ENTRY
  } step_t;

  function automatic state_t state_of(step_t step);
    case (step)
      FOLLOW_ROOT, FOLLOW_MOVE: return ACCUMULATE;
      ENTER, ENTER_AGAIN, FIND_EVASION, SEEK_VICTIM: return FIND_VICTIM;
      TEST_CHECK, FIND_CHECKS: return CHECK_TEST;
      EXTEND, REDUCE, TEST_SLIP, TEST_QUIET, TEST_CAPTURE, BEGIN_EXCHANGE: return SELECT;
      WEIGH, WEIGH_RECAPTURE: return MULTIPLY;
      JUDGE, JUDGE_RECAPTURE: return EVALUATE;
      PROBE_TABLE: return PROBE;
      PASS, UNDO_PASS: return NULL_MOVE;
      DECIDE_PASS, DECIDE_REDUCED, DECIDE_MOVE: return DECIDE;
      RECALL_MOVE: return RECALL;
      RANK_QUIETS, STACK_PRIORITIES: return RANK;
      SEEK_AGGRESSOR: return FIND_AGGRESSOR;
      STEP_EXCHANGE: return EXCHANGE;
      MAKE_MOVE: return MAKE;
      UNDO_ILLEGAL, UNDO_MOVE: return UNMAKE;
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
      STEP_EXCHANGE: return CAPTURER;
      TEST_CHECK: return OWN_KING;
      FIND_CHECKS: return ENEMY_KING;
      default: return NO_LOOK;
    endcase
  endfunction
endpackage
