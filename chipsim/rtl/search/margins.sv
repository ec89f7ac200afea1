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
    output logic quiets_are_futile,
    output logic quiets_are_late,
    output score_t best_after_capture,
    output margin_t most_lost,  // By a move that is still searched, in a static exchange.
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

  logic may_prune;
  margin_t standing, slip, hope, enough_moves;

  always_comb begin
    may_prune = int'(depth) <= PRUNING_DEPTH;
    standing = margin_t'(evaluation);
    slip = by_depth(0, SLIP_PER_PLY, SLIP_PER_SQUARED_PLY) - (improving ? margin_t'(SLIP_PER_PLY) : '0);
    is_safely_above = may_prune && standing - slip >= margin_t'(beta);
    quiets_are_futile = may_prune && standing + by_depth(QUIET_GAIN, QUIET_GAIN_PER_PLY, 0) <= margin_t'(alpha);
    enough_moves = by_depth(EARLY_MOVES, 0, 1) >> !improving;
    quiets_are_late = may_prune && margin_t'({13'd0, searched}) >= enough_moves;
    hope = standing + worth(captured) + margin_t'(CAPTURE_GAIN);
    best_after_capture = hope > margin_t'(EVALUATION_LIMIT) ? EVALUATION_LIMIT : score_t'(hope);
    most_lost = is_quiet ? by_depth(0, 0, QUIET_LOSS_PER_SQUARED_PLY) : by_depth(0, CAPTURE_LOSS_PER_PLY, 0);
    depth_after_pass = less(
      depth,
      8'(NULL_MOVE_REDUCTION) + 8'(depth[4:2]) + 8'(standing - margin_t'(NULL_MOVE_SURPLUS) >= margin_t'(beta))
    );
  end
endmodule
