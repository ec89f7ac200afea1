// The controller: what this clock's step does to the ply's registers, and which step comes next.
//
// Most decisions take no clock of their own. A step names a *junction*, and the junctions follow in the
// order in which one can lead to another, each either choosing the next step or passing the choice on.
module controller
  import search_pkg::*;
(
    input step_pkg::step_t step,
    input node_t node,
    input node_t parent,
    input node_t child,  // The registers of the ply that a move or a null move begins.
    input logic is_root,
    input logic will_be_root,  // After this step.
    input logic is_last_ply,
    input logic is_full_width,
    input logic is_selective,  // The job is not exhaustive.
    input logic has_budget,
    input logic has_pieces,
    input plywire_pkg::score_t illegal_root_score,
    input plywire_pkg::score_t outcome,  // This ply's score, were it to end now,
    input plywire_pkg::score_t result,  // and that of the move just taken back.
    input generator_pkg::cursor_t hand,
    // How the last move is to be searched.
    input logic may_extend,
    input logic is_recapture,
    input logic recapture_holds,
    input logic score_holds,
    input logic [3:0] reduction,
    // The generator.
    input generator_pkg::cursor_t found,
    input logic king_flag,
    input logic in_check,
    input logic gives_check,
    // The evaluation.
    input logic may_make,
    input logic is_evaluated,
    input plywire_pkg::score_t score,
    // The memories.
    input generator_pkg::code_t first_killer,
    input generator_pkg::code_t second_killer,
    input logic is_last_update,
    input logic is_ranked,
    input logic has_winner,
    input plywire_pkg::square_t winner,
    input plywire_pkg::role_t winning_role,
    input priority_t winning_priority,
    input logic hits,
    input table_entry_t entry,
    // The static exchange.
    input logic may_put_off,
    input margin_t most_lost,
    input logic see_is_safe,
    input logic see_is_settled,
    input logic see_holds,
    output step_pkg::choice_t choice
);
  import plywire_pkg::*;
  import plywire_machine::*;
  import generator_pkg::*;
  import step_pkg::*;
  import pruning_pkg::*;

  localparam logic RECALLS = HINT || KILLERS || HASH_ROWS > 0 || EXCHANGE_ORDERING;
  localparam logic EXCHANGES = EXCHANGE_PRUNING || EXCHANGE_ORDERING;
  localparam logic RANKS = HISTORY || QUIET_CHECKS;
  localparam logic RECAPTURES = RECAPTURE_ANY || RECAPTURE_SAME_SQUARE;

  logic futility, null_move, late_moves, see_pruning, spares_checks, skip_bounds, prunes, has_table;
  assign futility = FUTILITY && is_selective;
  assign null_move = NULL_MOVES && is_selective;
  assign late_moves = LATE_MOVE_PRUNING && is_selective;
  assign see_pruning = EXCHANGE_PRUNING && is_selective;
  assign spares_checks = QUIET_CHECKS && is_selective;
  assign skip_bounds = SKIP_BOUNDS && is_selective;
  assign prunes = (READS_EVALUATION || EXCHANGE_PRUNING) && is_selective;
  assign has_table = HASH_ROWS > 0 && is_selective;

  logic may_guess, may_skip_first, quiets_are_futile;
  margin_t after_quiet;
  score_t after_capture;
  assign may_guess = admits_guess(node.alpha, node.beta);
  assign may_skip_first = skip_bounds && node.best == -INFINITE && may_guess && has_pieces && !node.in_check
      && !(RECALLS && node.stage == AT_HINT);
  assign after_quiet = quiet_hope(node.depth, node.evaluation);
  assign quiets_are_futile = futility && is_futile(node.depth, after_quiet, node.alpha);
  assign after_capture = capture_hope(node.evaluation, hand.captured);

  // The arbiter's square comes last in the clock, so all the rest of a move is compared first.
  function automatic logic is_found(code_t code);
    cursor_t supposed = found;
    supposed.from = code[5:0];
    return code_of(supposed) == code && found.from == code[5:0];
  endfunction

  // The array answers late in the clock. So the choice is made for each of four answers, and the true one only selects.
  // An answer is the kind of the victim or of the move that was found, or else a yes or a no.
  localparam kind_t NO = NO_VICTIM, YES = CAPTURE, UNSETTLED = QUIET;
  kind_t answer;

  always_comb
    case (look_t'(step[8:5]))
      OWN_KING: answer = in_check ? YES : NO;
      ENEMY_KING: answer = gives_check ? YES : NO;
      CAPTURER: answer = !see_is_settled ? UNSETTLED : see_holds ? YES : NO;
      AGGRESSOR, RECALLED: answer = !found.has_aggressor ? NO : found.lands != found.mover ? PROMOTION : found.kind;
      default: answer = step != ENTER ? found.kind : king_flag ? YES : NO;
    endcase

  function automatic choice_t choice_for(kind_t supposed);
    step_t next_step;
    node_t next;
    code_t next_code;
    junction_t junction;
    logic [LEAVE:SEARCH] via;  // The junctions that the choice has come to.
    kind_t victim_kind;
    logic says_yes, is_quiescent, uses_table, gives_up, ends_job;

    {next_step, next, next_code, gives_up} = {step, node, code_of(hand), 1'b0};
    {junction, victim_kind, says_yes} = {CHOSEN, node.cursor.kind, supposed != NO};

    // A step that is not fitted matches nothing, so its logic is not built.
    unique case (1'b1)
      step == ENTER: begin
        next.cursor = found;
        gives_up = !is_root && !has_budget && !says_yes;
        if (is_root) next.best = says_yes ? illegal_root_score : node.best;
        if (says_yes) next_step = is_root ? ENGINE_IDLE : UNMAKE_ILLEGAL;
        else if (gives_up) next_step = ENGINE_IDLE;
        else next_step = TEST_CHECK;
      end
      step == TEST_CHECK: begin
        next.in_check = says_yes;
        if (may_extend && (CHECK_EXTENSION && says_yes || is_recapture)) next_step = EXTEND;
        else if (reduction != '0 && !says_yes) next_step = REDUCE;
        else junction = SEARCH;
      end
      (CHECK_EXTENSION || RECAPTURES) && step == EXTEND:
      if (CHECK_EXTENSION && node.in_check || recapture_holds) {next.depth, junction} = {parent.depth, SEARCH};
      else if (RECAPTURE_BY_WINDOW || RECAPTURE_BY_ROOT_SCORE) next_step = EVALUATE_RECAPTURE;
      else junction = SEARCH;
      RECAPTURES && step == EVALUATE_RECAPTURE:
      if (is_evaluated) {next.depth, junction} = {score_holds ? parent.depth : node.depth, SEARCH};
      REDUCTIONS && step == REDUCE: begin
        {next.depth, next.alpha, next.is_reduced} = {less(node.depth, 8'(reduction)), node.beta - 16'sd1, 1'b1};
        junction = SEARCH;
      end
      REDUCTIONS && step == ENTER_AGAIN: {next.cursor, victim_kind, junction} = {found, supposed, SEARCH};

      HASH_ROWS > 0 && step == PROBE_TABLE: begin
        if (hits && node.hint == '0) next.hint = 16'(entry.move);
        next.best_move = next.hint[14:0];
        junction = TRY_EVALUATION;
        if (hits && !is_root && entry.depth >= node.depth && (entry.bound == EXACT
            || (entry.bound == LOWER ? entry.score >= node.beta : entry.score <= node.alpha)))
          {next.best, junction} = {entry.score, LEAVE};
      end
      step == EVALUATE_NODE:
      if (is_evaluated) begin
        {next.evaluation, next.estimate, next.improving} = {score, score, score > node.evaluation};
        if (node.depth == '0 || is_last_ply) begin
          {next.best, next.alpha} = {score, score > node.alpha ? score : node.alpha};
          if (QUIESCENCE_TABLE) next.raised_alpha = score > node.alpha;
          junction = score >= node.beta || is_last_ply ? LEAVE : TRY_VICTIM;
        end else if (TABLE_ESTIMATE && (futility || null_move) && may_guess && hits) next_step = TEST_ENTRY;
        else junction = TRY_GUESS;
      end
      TABLE_ESTIMATE && step == TEST_ENTRY: begin
        if (!is_win(entry.score) && !is_loss(entry.score) && entry.bound != (entry.score > node.evaluation ? UPPER : LOWER))
          next.estimate = entry.score;
        junction = TRY_GUESS;
      end
      TESTS_NODES && step == TEST_NODE: {next, junction} = test_node(node);
      NULL_MOVES && step == MAKE_NULL_MOVE, step == MAKE_MOVE: if (may_make) {next, next_step} = {child, ENTER};
      NULL_MOVES && step == UNMAKE_NULL_MOVE: {next, next_step} = {parent, DECIDE_NULL_MOVE};
      NULL_MOVES && step == DECIDE_NULL_MOVE:
      if (result >= node.beta) {next.best, junction} = {is_win(result) ? node.beta : result, LEAVE};
      else junction = BEGIN_MOVES;

      CHECK_EVASION && step == FIND_EVASION: {next.cursor, victim_kind, junction} = {found, supposed, TRY_HINT};
      RECALLS && step == RECALL_MOVE: begin
        {next.recalled, next.holds_recalled} = {found, 1'b1};
        if (EXCHANGE_ORDERING && node.stage == AT_LOSING_CAPTURES)
          {next.losing, next.losing_count, junction} = {node.losing >> 12, node.losing_count - 3'd1, CONSIDER};
        else junction = says_yes && (node.stage == AT_HINT || supposed == QUIET) ? CONSIDER : NEXT_MOVE;
      end
      step == SEEK_VICTIM: begin
        {next.cursor, victim_kind} = {found, supposed};
        if (node.stage == AT_CAPTURES) junction = TRY_VICTIM;
        else if (supposed == QUIET) next_step = SEEK_AGGRESSOR;
        else junction = TRY_LOSING_CAPTURE;
      end
      RANKS && step == RANK_QUIETS:
      if (is_ranked) begin
        {next.stage, next.has_priorities, next.last_priority} = {AT_RANKS, 1'b1, winning_priority};
        next.cursor = '{kind: QUIET, victim: winner, captured: NO_PIECE, has_aggressor: 1'b0, from: '0,
                        mover: winning_role, lands: winning_role};
        if (has_winner) next_step = SEEK_AGGRESSOR;
        else junction = TRY_LOSING_CAPTURE;
      end
      step == SEEK_AGGRESSOR: begin
        {next.cursor, next.holds_recalled} = {found, 1'b0};
        if (!says_yes) next_step = RANKS && node.stage == AT_RANKS ? RANK_QUIETS : SEEK_VICTIM;
        else junction = CONSIDER;
      end

      // In the quiescence search, one escape from check is enough.
      (FUTILITY || LATE_MOVE_PRUNING) && step == TEST_QUIET: begin
        if (skip_bounds && quiets_are_futile && !node.in_check && score_t'(after_quiet) > node.best)
          next.best = score_t'(after_quiet);
        if (!(node.in_check ? late_moves && node.depth == '0
            : quiets_are_futile || late_moves && lmp(node.depth, node.searched, node.improving)))
          junction = TRY_SEE;
        else if (spares_checks && !node.in_check) next_step = FIND_CHECKS;
        else junction = TRY_LOSING_CAPTURE;
      end
      QUIET_CHECKS && step == FIND_CHECKS: begin
        next.only_checks = 1'b1;
        next.skipped_second_killer = node.stage == AT_FIRST_KILLER;
        if (node.stage != AT_RANKS) next.stage = BEFORE_RANKS;
        if (!says_yes) junction = NEXT_MOVE;
        else if (HISTORY && node.stage != AT_RANKS) next_step = STACK_PRIORITIES;
        else junction = TRY_SEE;
      end
      QUIET_CHECKS && HISTORY && step == STACK_PRIORITIES: if (is_ranked) {next.has_priorities, junction} = {1'b1, TRY_SEE};
      FUTILITY && step == TEST_CAPTURE:
      if (after_capture > node.alpha) junction = TRY_SEE;
      else {next.best, junction} = {after_capture > node.best ? after_capture : node.best, NEXT_MOVE};
      EXCHANGES && step == BEGIN_SEE: next_step = see_is_safe ? MAKE_MOVE : STEP_SEE;
      EXCHANGES && step == STEP_SEE:
      if (supposed == UNSETTLED) next_step = STEP_SEE;
      else if (says_yes) next_step = MAKE_MOVE;
      else begin
        if (may_put_off) begin
          next.losing[node.losing_count[1:0]] = 12'(code_of(hand));
          next.losing_count = node.losing_count + 3'd1;
        end else if (SKIP_BOUNDS && node.best == -INFINITE) next.best = see_bound(node.evaluation, most_lost, node.alpha);
        junction = NEXT_MOVE;
      end

      step == UNMAKE_ILLEGAL: {next, victim_kind, junction} = {parent, parent.cursor.kind, NEXT_MOVE};
      REDUCTIONS && step == DECIDE_REDUCED:
      if (outcome >= node.beta) next_step = UNMAKE_MOVE;
      else {next, next_step} = {child, ENTER_AGAIN};
      step == UNMAKE_MOVE: {next, next_step} = {parent, DECIDE_MOVE};
      step == DECIDE_MOVE: begin
        next.searched = node.searched + 9'd1;
        if (result > node.best) next.best = result;
        if (result > node.alpha) {next.alpha, next.raised_alpha, next.best_move} = {result, 1'b1, 15'(code_of(hand))};
        if (result < node.beta) junction = NEXT_MOVE;
        else if (hand.kind != QUIET || node.depth == '0) junction = CONCLUDE;
        else if (KILLERS) next_step = LEARN_KILLER;
        else junction = UPDATE_HISTORY;
      end
      KILLERS && step == LEARN_KILLER: junction = UPDATE_HISTORY;
      HISTORY && step == FETCH_HISTORY: next_step = LEARN_HISTORY;
      HISTORY && step == LEARN_HISTORY: junction = is_last_update ? CONCLUDE : UPDATE_HISTORY;
      HASH_ROWS > 0 && step == STORE_ENTRY: junction = LEAVE;
      default: ;
    endcase

    is_quiescent = next.depth == '0 && !next.in_check;
    uses_table = has_table && (QUIESCENCE_TABLE || next.depth != '0);

    via = $bits(via)'(32'd1 << junction >> SEARCH);
    if (via[SEARCH]) begin
      if (is_last_ply) next_step = EVALUATE_NODE;
      else if (uses_table) next_step = PROBE_TABLE;
      else via[TRY_EVALUATION] = 1'b1;
    end
    if (via[TRY_EVALUATION]) begin
      if (is_quiescent || prunes && !next.in_check) next_step = EVALUATE_NODE;
      else via[BEGIN_MOVES] = 1'b1;
    end
    if (via[TRY_GUESS]) begin
      if (prunes && may_guess && tests_node(next.estimate, node.beta)) next_step = TEST_NODE;
      else if (null_move && may_guess && next.estimate >= node.beta) via[TRY_NULL_MOVE] = 1'b1;
      else via[BEGIN_MOVES] = 1'b1;
    end
    if (via[TRY_NULL_MOVE]) begin
      if (null_move && !node.follows_null_move && int'(node.depth) >= NULL_MOVE_DEPTH && has_pieces)
        next_step = MAKE_NULL_MOVE;
      else via[BEGIN_MOVES] = 1'b1;
    end
    if (via[BEGIN_MOVES]) begin
      if (CHECK_EVASION && next.in_check) next_step = FIND_EVASION;
      else via[TRY_HINT] = 1'b1;
    end
    if (via[TRY_HINT]) begin
      if (RECALLS && next.hint != '0) {next.stage, next_step, next_code} = {AT_HINT, RECALL_MOVE, next.hint};
      else via[TRY_VICTIM] = 1'b1;
    end
    // Until a move has escaped mate none is skipped, or else the skipped one counts as an escape. So a mate
    // that the chip reports is forced.
    if (via[CONSIDER]) begin
      if (may_put_off) next_step = BEGIN_SEE;
      else if (!prunes || is_loss(node.best) && !may_skip_first) next_step = MAKE_MOVE;
      else if (futility && is_quiescent && supposed != PROMOTION) next_step = TEST_CAPTURE;
      else if ((futility || late_moves) && supposed == QUIET && !node.only_checks) next_step = TEST_QUIET;
      else via[TRY_SEE] = 1'b1;
    end
    // An exchange begins beside any other test of a move that is in hand.
    if (via[TRY_SEE]) begin
      if (!see_pruning) next_step = MAKE_MOVE;
      else if (step == SEEK_AGGRESSOR || step == RECALL_MOVE) next_step = BEGIN_SEE;
      else next_step = see_is_safe ? MAKE_MOVE : STEP_SEE;
    end
    if (via[NEXT_MOVE]) begin
      if (RECALLS && next.stage == AT_HINT) via[TRY_VICTIM] = 1'b1;
      else if (KILLERS && next.stage == AT_FIRST_KILLER) via[TRY_SECOND_KILLER] = 1'b1;
      else if (KILLERS && next.stage == AT_SECOND_KILLER) via[TRY_QUIETS] = 1'b1;
      else if (EXCHANGE_ORDERING && next.stage == AT_LOSING_CAPTURES) via[TRY_LOSING_CAPTURE] = 1'b1;
      else next_step = RANKS && next.stage == BEFORE_RANKS ? RANK_QUIETS : SEEK_AGGRESSOR;
    end
    if (via[TRY_VICTIM]) begin
      next.stage = AT_CAPTURES;
      if (victim_kind == CAPTURE || victim_kind == PROMOTION) next_step = SEEK_AGGRESSOR;
      else if (is_quiescent) via[CONCLUDE] = 1'b1;
      else via[TRY_FIRST_KILLER] = 1'b1;
    end
    if (via[TRY_FIRST_KILLER]) begin
      if (KILLERS && first_killer != '0 && first_killer != next.hint)
        {next.stage, next_step, next_code} = {AT_FIRST_KILLER, RECALL_MOVE, first_killer};
      else via[TRY_SECOND_KILLER] = 1'b1;
    end
    if (via[TRY_SECOND_KILLER]) begin
      if (KILLERS && second_killer != '0 && second_killer != next.hint)
        {next.stage, next_step, next_code} = {AT_SECOND_KILLER, RECALL_MOVE, second_killer};
      else via[TRY_QUIETS] = 1'b1;
    end
    if (via[TRY_QUIETS]) begin
      if (HISTORY) {next.stage, next_step} = {BEFORE_RANKS, RANK_QUIETS};
      else if (victim_kind == QUIET) {next.stage, next_step} = {AT_QUIETS, SEEK_AGGRESSOR};
      else via[TRY_LOSING_CAPTURE] = 1'b1;
    end
    if (via[TRY_LOSING_CAPTURE]) begin
      if (EXCHANGE_ORDERING && next.losing_count != '0)
        {next.stage, next_step, next_code} = {AT_LOSING_CAPTURES, RECALL_MOVE, 16'(next.losing[0])};
      else via[CONCLUDE] = 1'b1;
    end
    if (via[UPDATE_HISTORY]) begin
      if (HISTORY) next_step = FETCH_HISTORY;
      else via[CONCLUDE] = 1'b1;
    end
    if (via[CONCLUDE]) begin
      if (uses_table) next_step = STORE_ENTRY;
      else via[LEAVE] = 1'b1;
    end
    if (via[LEAVE]) begin
      if (will_be_root) next_step = ENGINE_IDLE;
      else if (NULL_MOVES && next.follows_null_move) next_step = UNMAKE_NULL_MOVE;
      else next_step = REDUCTIONS && next.is_reduced ? DECIDE_REDUCED : UNMAKE_MOVE;
    end

    ends_job = via[LEAVE] && will_be_root || step == ENTER && (is_root && says_yes || gives_up);
    return '{step: next_step, node: next, code: next_code, is_over_budget: gives_up, finishes: ends_job};
  endfunction

  logic was_recalled;
  always_comb begin
    choice = '0;
    for (int each = 0; each < 4; each++) if (answer == kind_t'(each)) choice = choice_for(kind_t'(each));
    was_recalled = RECALLS && is_full_width && is_found(node.hint) || KILLERS && node.cursor.kind == QUIET
        && (is_found(first_killer) || !node.skipped_second_killer && is_found(second_killer));
    if (step == SEEK_AGGRESSOR && found.has_aggressor && was_recalled) choice.step = SEEK_AGGRESSOR;
  end
endmodule
