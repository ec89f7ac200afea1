// The kinds of frame, and the causes of a refusal. docs/frames.md gives the layouts.
package frame_pkg;
  typedef enum logic [3:0] {
    LOAD_TABLES = 4'd1,
    JOB,
    CANCEL,
    JOB_REPLY,
    SET_POSITION,
    ASK_FOR_MOVE,
    MAKE_FRAME,
    UNMAKE_FRAME,
    MOVE_REPLY,
    LOAD_NETWORK,
    REFUSAL
  } frame_t;

  typedef enum logic [3:0] {
    WRONG_KIND,
    OUT_OF_SEQUENCE,
    BAD_PASSING_FILE,
    BAD_PLANES,
    BAD_KINGS,
    PAWN_ON_BACK_RANK,
    BAD_EN_PASSANT,
    BAD_PLY,
    BAD_WINDOW,
    BAD_FIRST_ENTRY,
    BAD_WIDTH,
    BAD_FIRST_VALUE,
    NO_FAULT = 4'd15
  } fault_t;

  typedef enum logic [1:0] {
    SEARCHED,
    OVER_BUDGET,
    CANCELLED
  } ending_t;

  function automatic logic [3:0] words_in(frame_t kind);
    case (kind)
      CANCEL, ASK_FOR_MOVE, MAKE_FRAME, UNMAKE_FRAME, MOVE_REPLY, REFUSAL: return 4'd1;
      JOB_REPLY: return 4'd3;
      SET_POSITION: return 4'd5;
      default: return 4'd8;
    endcase
  endfunction
endpackage
