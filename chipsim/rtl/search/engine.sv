// The search engine: the registers of the present ply, their stack, and the units that the controller consults.
module engine
  import plywire_pkg::*;
(
    input logic clk,
    input logic reset,
    // The port.
    input search_pkg::job_t job,
    input logic starts,
    input logic stops,
    input logic clear,
    input logic [20:0] cleared_row,
    output state_t state,
    output logic is_searching,
    output logic finishes,
    output logic is_over_budget,
    output score_t outcome,
    output generator_pkg::code_t best_move,
    output logic [63:0] positions,
    output logic enters_position,
    // The generator.
    output generator_pkg::request_t request,
    output generator_pkg::change_t change,
    output logic push,
    output logic pop,
    output ply_t ply,
    output role_t ranked_role,
    output plane_t exchanged,
    output logic opponent_captures,
    input pieces_t pieces,
    input logic black_to_move,
    input generator_pkg::cursor_t found,
    input logic king_flag,
    input logic in_check,
    input logic gives_check,
    input logic is_contested,
    input plane_t quiet_reach,
    // The evaluation.
    input state_t awaited,
    input logic is_evaluated,
    input score_t score
);
  import plywire_machine::*;
  import generator_pkg::*;
  import search_pkg::*;
  import step_pkg::*;
  import pruning_pkg::*;

  localparam logic RECALLS = HINT || KILLERS || HASH_ROWS > 0 || EXCHANGE_ORDERING;
  localparam logic KEEPS_EVALUATION = READS_EVALUATION || EXCHANGE_PRUNING && SKIP_BOUNDS;
  localparam logic RECAPTURES = RECAPTURE_ANY || RECAPTURE_SAME_SQUARE;

  // A register that no switch needs holds zero, so that it and its columns of the stack are not built.
  function automatic node_t fitted(node_t registers);
    if (!RECALLS) {registers.hint, registers.recalled, registers.holds_recalled} = '0;
    if (!EXCHANGE_ORDERING) {registers.losing, registers.losing_count} = '0;
    if (!QUIET_CHECKS) {registers.only_checks, registers.skipped_second_killer} = '0;
    if (!HISTORY) {registers.has_priorities, registers.last_priority} = '0;
    if (!KEEPS_EVALUATION) {registers.evaluation, registers.one_ply_before, registers.improving} = '0;
    if (!TABLE_ESTIMATE) registers.estimate = registers.evaluation;
    if (!NULL_MOVES) registers.follows_null_move = '0;
    if (!REDUCTIONS) registers.is_reduced = '0;
    if (!REDUCTIONS && !LATE_MOVE_PRUNING) registers.searched = '0;
    if (!RECAPTURES) registers.last_capture = '0;
    if (HASH_ROWS == 0) {registers.raised_alpha, registers.best_move} = '0;
    return registers;
  endfunction

  step_t step, next_step;
  node_t node, next, above, parent, root, child;
  ply_t next_ply;
  score_t result;
  code_t first_killer, second_killer;
  logic is_selective, is_root, is_full_width, may_make, makes, makes_null_move;

  assign state = state_of(step, awaited);
  assign is_searching = step != ENGINE_IDLE;
  assign is_selective = !job.exhaustive;
  assign is_root = ply == job.ply;
  assign is_full_width = node.depth != '0 || node.in_check;
  assign makes_null_move = NULL_MOVES && step == MAKE_NULL_MOVE;
  assign may_make = awaited != ACCUMULATE;
  assign makes = step == MAKE_MOVE && may_make;
  assign push = makes || makes_null_move;
  assign pop = step == UNMAKE_MOVE || step == UNMAKE_ILLEGAL || NULL_MOVES && step == UNMAKE_NULL_MOVE;
  assign next_ply = starts ? job.ply : push ? ply + 7'd1 : pop ? ply - 7'd1 : ply;
  assign parent = fitted(above);

  stack #(.WIDTH($bits(node_t))) nodes (
      .value(node),
      .*
  );

  // A ply in which no move was legal is mate or stalemate.
  logic has_score;
  assign has_score = node.best != -INFINITE;
  assign outcome = has_score ? node.best : node.in_check ? -mate_at(ply) : '0;

  // The move in hand, at this ply and at the one above.
  cursor_t hand, last_hand;
  move_t move;
  assign hand = node.holds_recalled ? node.recalled : node.cursor;
  assign last_hand = parent.holds_recalled ? parent.recalled : parent.cursor;
  assign move = move_of(hand);
  assign change = '{
          makes: makes,
          unmakes: step == UNMAKE_MOVE || step == UNMAKE_ILLEGAL,
          null_move: makes_null_move || NULL_MOVES && step == UNMAKE_NULL_MOVE,
          move: pop ? move_of(last_hand) : move
      };

  // The move that a look-up is about is chosen a clock ahead, since the array needs nearly all of its own.
  look_t look;
  code_t code, next_code;
  assign look = look_t'(step[8:5]);
  always_ff @(posedge clk) code <= next_code;

  always_comb begin
    request = '{
        look: look,
        cursor: node.cursor,
        passing: node.passing,
        evades: node.in_check,
        only_checks: node.only_checks,
        underpromotes: is_full_width,
        keeps_role: node.stage == AT_RANKS,
        rebuilds: 1'b0,
        code: code
    };
    if (QUIET_CHECKS && look == ENEMY_KING) request.cursor.mover = move.mover;
  end

  always_comb begin
    root = '0;
    {root.depth, root.alpha, root.beta, root.best} = {job.depth, job.alpha, job.beta, -INFINITE};
    {root.passing, root.last_capture, root.hint} = {job.passing, job.last_capture, HINT ? job.hint : 16'd0};
    {root.evaluation, root.one_ply_before} = {job.two_plies_before, job.one_ply_before};

    child = '0;
    child.best = -INFINITE;
    if (REDUCTIONS && step == DECIDE_REDUCED) begin
      {child.depth, child.alpha, child.beta} = {less(parent.depth, 8'd1), -parent.beta, node.beta};
      {child.evaluation, child.one_ply_before} = {parent.one_ply_before, node.one_ply_before};
      child.passing = node.passing;
    end else begin
      {child.depth, child.alpha, child.beta} = {less(node.depth, 8'd1), -node.beta, -node.alpha};
      {child.evaluation, child.one_ply_before} = {node.one_ply_before, node.evaluation};
      if (makes_null_move)
        {child.depth, child.follows_null_move} = {null_move_depth(node.depth, node.estimate, node.beta), 1'b1};
      else {child.passing, child.last_capture} = {passing_after(move.mover, move.from, move.to), hand.kind == CAPTURE, move.to};
    end
  end

  assign enters_position = step == ENTER && !is_root && !king_flag && !is_over_budget;

  always_ff @(posedge clk) begin
    if (reset || stops) step <= ENGINE_IDLE;
    else if (starts) step <= ENTER;
    else step <= next_step;
    node <= fitted(starts ? root : next);
    ply <= next_ply;
    if (pop) result <= -outcome;

    if (starts) {best_move, positions} <= '0;
    else if (enters_position) positions <= positions + 64'd1;
    else if (step == DECIDE_MOVE && is_root && result > node.alpha) best_move <= code_of(hand);
  end

  logic may_extend, is_recapture, recapture_holds, score_holds;
  logic [3:0] reduction;
  extensions extensions (
      .forgets(starts || makes_null_move),
      .depth(node.depth),
      .alpha(node.alpha),
      .beta(node.beta),
      .searched(node.searched),
      .is_late(is_selective && !node.in_check && node.stage >= AT_QUIETS),
      .capture({hand.kind == CAPTURE, move.to}),
      .last_capture(node.last_capture),
      .horizon(job.horizon),
      .root_score(ply[0] == job.ply[0] ? job.root_score : -job.root_score),
      .*
  );

  // A capture that may be put off is tested for any loss. If it passes, it would pass SEE pruning too.
  logic may_put_off, see_is_safe, see_is_settled, see_holds;
  margin_t most_lost;
  assign may_put_off = EXCHANGE_ORDERING && is_full_width && node.stage == AT_CAPTURES && node.cursor.kind == CAPTURE
      && !node.losing_count[2];
  assign most_lost = may_put_off ? '0 : see_margin(node.depth, hand.kind == QUIET);
  see see (
      .steps(step == STEP_SEE),
      .from(move.from),
      .victim(move.victim),
      .mover(move.mover),
      .captured(move.captured),
      .has_capturer(found.has_aggressor),
      .capturer_square(found.from),
      .capturer(found.mover),
      .*
  );

  killers killers (
      .clear(KILLERS && clear),
      .cleared_row(cleared_row[6:0]),
      .learns(KILLERS && step == LEARN_KILLER),
      .cutoff(code_of(hand)),
      .first(first_killer),
      .second(second_killer),
      .*
  );

  logic is_last_update, writes;
  logic [9:0] row;
  priority_t new_priority;
  history history (
      .clear(HISTORY && clear),
      .cleared_row(cleared_row[9:0]),
      .push(HISTORY && push),
      .forgets_tried(look == FIRST_VICTIM),
      .has_failed(step == DECIDE_MOVE && hand.kind == QUIET && result < node.beta),
      .learns(HISTORY && step == LEARN_HISTORY),
      .mover(move.mover),
      .to(move.to),
      .depth(node.depth),
      .*
  );

  // Where the array's own order gave way to checks, the ranking goes on after the cursor's whole square.
  logic is_ranked, has_winner;
  square_t winner;
  role_t winning_role;
  priority_t winning_priority;
  ranking ranking (
      .ranks((HISTORY || QUIET_CHECKS) && (step == RANK_QUIETS || step == STACK_PRIORITIES)),
      .has_priorities(node.has_priorities),
      .resumes(node.stage == AT_RANKS || !HISTORY && !node.holds_recalled),
      .last_square(node.cursor.victim),
      .last_role(node.stage == AT_RANKS ? node.cursor.mover : KING),
      .last_priority(node.last_priority),
      .*
  );

  logic hits;
  table_entry_t entry;
  bound_t bound;
  assign bound = !has_score ? EXACT : node.best >= node.beta ? LOWER : node.raised_alpha ? EXACT : UPPER;
  transposition transposition (
      .clear(HASH_ROWS > 0 && clear),
      .push(HASH_ROWS > 0 && push),
      .enters(HASH_ROWS > 0 && step == ENTER),
      .passing(node.passing),
      .stores(HASH_ROWS > 0 && step == STORE_ENTRY),
      .stored({bound, outcome, node.depth, QUIESCENCE_TABLE && !is_full_width ? 15'd0 : node.best_move}),
      .*
  );

  // With only pawns to move, a null move may well be better than any other, and so proves nothing.
  logic has_pieces;
  assign has_pieces = |(occupied(pieces) & (black_to_move ? pieces.black : ~pieces.black)
      & ~plane_of(pieces, PAWN) & ~plane_of(pieces, KING));

  controller controller (
      .will_be_root(pop ? ply - 7'd1 == job.ply : is_root),
      .is_last_ply(ply == ply_t'(MAX_PLY - 1)),
      .has_budget(job.budget == '0 || positions[31:0] != job.budget),
      .illegal_root_score(mate_at(ply)),
      .choice({next_step, next, next_code, is_over_budget, finishes}),
      .*
  );

  the_root_is_never_taken_back :
  assert property (@(posedge clk) disable iff (reset) pop |-> !is_root);
  a_job_ends_with_its_last_step :
  assert property (@(posedge clk) disable iff (reset) finishes == (is_searching && next_step == ENGINE_IDLE));
  only_a_move_that_was_found_is_made :
  assert property (@(posedge clk) disable iff (reset) makes |-> hand.has_aggressor);
endmodule
