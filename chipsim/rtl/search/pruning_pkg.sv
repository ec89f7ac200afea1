// The tests by which the search prunes, as in the model's `pruning`. Each is made from registers, within a SELECT.
package pruning_pkg;
  import plywire_pkg::*;
  import plywire_machine::*;
  import search_pkg::*;
  import step_pkg::*;

  // Whether the step TEST_NODE is fitted.
  localparam logic TESTS_NODES = FUTILITY;

  // A ply's registers after a step, and where the controller goes on.
  typedef struct packed {
    node_t node;
    junction_t junction;
  } verdict_t;

  // Margins depend on the depth alone, so each is a small table and no multiplier.
  function automatic margin_t by_depth(depth_t depth, int constant, int per_ply, int per_squared_ply);
    margin_t margin;
    margin = '0;
    for (int plies = 0; plies < 32; plies++)
    if (depth == depth_t'(plies)) margin = margin_t'(constant + per_ply * plies + per_squared_ply * plies * plies);
    return margin;
  endfunction

  // Whether a guess may settle a node: it is no principal one, and no mate is in question.
  function automatic logic admits_guess(score_t alpha, score_t beta);
    return 17'(beta) <= 17'(alpha) + 17'sd1 && !is_win(beta) && !is_loss(beta);
  endfunction

  // Whether a node that admits a guess goes from its evaluation to TEST_NODE.
  function automatic logic tests_node(score_t evaluation, score_t beta);
    return FUTILITY && evaluation >= beta;
  endfunction

  // TEST_NODE, before any move is made: reverse futility pruning.
  function automatic verdict_t test_node(node_t node);
    verdict_t verdict;
    margin_t lead, rfp_margin;
    verdict = '{node: node, junction: TRY_NULL_MOVE};
    lead = margin_t'(node.estimate) - margin_t'(node.beta);
    rfp_margin = by_depth(node.depth, 0, SLIP_PER_PLY, SLIP_PER_SQUARED_PLY) - (node.improving ? margin_t'(SLIP_PER_PLY) : '0);
    if (FUTILITY && int'(node.depth) <= PRUNING_DEPTH && lead >= rfp_margin) begin
      verdict.node.best = LEAD_KEPT == 16 ? node.estimate : node.beta + score_t'(lead * margin_t'(LEAD_KEPT) >>> 4);
      verdict.junction = LEAVE;
    end
    return verdict;
  endfunction

  function automatic depth_t null_move_depth(depth_t depth, score_t evaluation, score_t beta);
    logic [7:0] reduction;
    reduction = '0;
    for (int plies = 0; plies < 32; plies++)
    if (depth == depth_t'(plies)) reduction = 8'(NULL_MOVE_REDUCTION + plies / NULL_MOVE_DIVISOR);
    return less(depth, reduction + 8'(margin_t'(evaluation) - margin_t'(NULL_MOVE_SURPLUS) >= margin_t'(beta)));
  endfunction

  // Futility pruning: the most that a quiet move is expected to bring.
  function automatic margin_t quiet_hope(depth_t depth, score_t evaluation);
    return margin_t'(evaluation) + by_depth(depth, QUIET_GAIN, QUIET_GAIN_PER_PLY, 0);
  endfunction

  function automatic logic is_futile(depth_t depth, margin_t hope, score_t alpha);
    return int'(depth) <= PRUNING_DEPTH && hope <= margin_t'(alpha);
  endfunction

  // Late move pruning.
  function automatic logic lmp(depth_t depth, count_t searched, logic improving);
    margin_t enough;
    enough = by_depth(depth, EARLY_MOVES, 0, 1) >> !improving;
    return int'(depth) <= PRUNING_DEPTH && searched != '0 && margin_t'({13'd0, searched}) >= enough;
  endfunction

  // Delta pruning: the most that a capture is expected to bring.
  function automatic score_t capture_hope(score_t evaluation, role_t captured);
    margin_t hope;
    hope = margin_t'(evaluation) + worth(captured) + margin_t'(CAPTURE_GAIN);
    return hope > margin_t'(EVALUATION_LIMIT) ? EVALUATION_LIMIT : score_t'(hope);
  endfunction

  // SEE pruning: the most that a move may lose and still be searched.
  function automatic margin_t see_margin(depth_t depth, logic is_quiet);
    return is_quiet ? by_depth(depth, 0, 0, QUIET_LOSS_PER_SQUARED_PLY) : by_depth(depth, 0, CAPTURE_LOSS_PER_PLY, 0);
  endfunction

  // What a node is worth at least, if SEE pruning skips its first move.
  function automatic score_t see_bound(score_t evaluation, margin_t margin, score_t alpha);
    margin_t bound;
    bound = margin_t'(evaluation) - margin;
    if (bound < -margin_t'(EVALUATION_LIMIT)) bound = -margin_t'(EVALUATION_LIMIT);
    return bound < margin_t'(alpha) ? score_t'(bound) : alpha;
  endfunction
endpackage
