// The comparisons by which the search prunes. Each is made from registers, within a SELECT.
module margins
  import plywire_pkg::*;
  import plywire_machine::*;
  import search_pkg::*;
(
    input depth_t depth,
    input score_t alpha,
    input score_t beta,
    input score_t evaluation,
    input logic improving,
    input count_t searched,
    input role_t captured,
    input logic is_quiet,
    output logic is_safely_above,
    output score_t score_above,
    output logic quiets_are_futile,
    output score_t best_after_quiet,  // Where quiet moves are futile.
    output logic quiets_are_late,
    output score_t best_after_capture,
    output margin_t most_lost,  // By a move that is still searched, in a static exchange.
    output score_t best_after_loss,
    output depth_t depth_after_pass
);
  // Margins depend on the depth alone, so each is a small table and no multiplier.
  function automatic margin_t by_depth(int constant, int per_ply, int per_squared_ply);
    margin_t margin;
    margin = '0;
    for (int plies = 0; plies < 32; plies++)
    if (depth == depth_t'(plies)) margin = margin_t'(constant + per_ply * plies + per_squared_ply * plies * plies);
    return margin;
  endfunction

  function automatic logic [7:0] pass_reduction();
    logic [7:0] reduction;
    reduction = '0;
    for (int plies = 0; plies < 32; plies++)
    if (depth == depth_t'(plies)) reduction = 8'(NULL_MOVE_REDUCTION + plies / NULL_MOVE_DIVISOR);
    return reduction;
  endfunction

  logic may_prune;
  margin_t standing, slip, quiet_hope, hope, enough_moves, after_loss;

  always_comb begin
    may_prune = int'(depth) <= PRUNING_DEPTH;
    standing = margin_t'(evaluation);
    slip = by_depth(0, SLIP_PER_PLY, SLIP_PER_SQUARED_PLY) - (improving ? margin_t'(SLIP_PER_PLY) : '0);
    is_safely_above = may_prune && standing - slip >= margin_t'(beta);
    score_above = LEAD_KEPT == 16 ? evaluation : beta + score_t'((standing - margin_t'(beta)) * margin_t'(LEAD_KEPT) >>> 4);
    quiet_hope = standing + by_depth(QUIET_GAIN, QUIET_GAIN_PER_PLY, 0);
    quiets_are_futile = may_prune && quiet_hope <= margin_t'(alpha);
    best_after_quiet = score_t'(quiet_hope);
    enough_moves = by_depth(EARLY_MOVES, 0, 1) >> !improving;
    quiets_are_late = may_prune && searched != '0 && margin_t'({13'd0, searched}) >= enough_moves;
    hope = standing + worth(captured) + margin_t'(CAPTURE_GAIN);
    best_after_capture = hope > margin_t'(EVALUATION_LIMIT) ? EVALUATION_LIMIT : score_t'(hope);
    most_lost = is_quiet ? by_depth(0, 0, QUIET_LOSS_PER_SQUARED_PLY) : by_depth(0, CAPTURE_LOSS_PER_PLY, 0);
    after_loss = standing - most_lost < -margin_t'(EVALUATION_LIMIT) ? -margin_t'(EVALUATION_LIMIT) : standing - most_lost;
    best_after_loss = after_loss < margin_t'(alpha) ? score_t'(after_loss) : alpha;
    depth_after_pass = less(depth, pass_reduction() + 8'(standing - margin_t'(NULL_MOVE_SURPLUS) >= margin_t'(beta)));
  end
endmodule
