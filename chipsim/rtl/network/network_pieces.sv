// Gives a run's pieces, one in each clock, and again in each pass. They are a move's two or three, or those in
// which a job's root differs from the last root. Where a king has changed its side's view they are all the pieces,
// and the run starts from the biases.
//
// A pass lasts until the multipliers have had a clock for each round. Clocks to spare give no piece.
module network_pieces
  import plywire_pkg::*;
(
    input logic clk,
    input logic forgets,  // The weights change, so the root's accumulators stand for nothing.
    input logic starts,
    input logic is_searching,
    input logic push,
    input logic makes,
    input move_t move,
    input logic black_to_move,
    input pieces_t seen,
    input network_pkg::view_t [1:0] views,
    input logic is_accumulating,
    input logic ends_run,
    output logic adds,
    output logic from_biases,
    output evaluation_pkg::change_t change,
    output logic begins_pass,
    output logic ends_pass
);
  import plywire_machine::*;
  import evaluation_pkg::*;
  import network_pkg::*;

  // The clocks in which a king's move reaches the copy of the board, and then the views.
  localparam logic [1:0] LEAD_IN = 2'd2;
  localparam int LAST_TURN = ROUNDS > 4 ? ROUNDS - 1 : 3;

  // What the first level of accumulators stands for. A run that is cut short leaves it for nothing.
  pieces_t root;
  view_t [1:0] root_views;
  logic has_root, is_root, root_is_stale, changes_view;
  assign root_is_stale = !has_root || views != root_views;
  assign changes_view = makes && move.mover == KING
      && view_of(move.from, black_to_move) != view_of(move.to, black_to_move);

  always_ff @(posedge clk)
    if (forgets || starts) has_root <= 1'b0;
    else if (is_root && ends_run && is_searching) {has_root, root, root_views} <= {1'b1, seen, views};

  change_t [3:0] moved;
  logic [1:0] lead_in;
  logic [bits_for(LAST_TURN+1)-1:0] turn;

  always_ff @(posedge clk) begin
    if (starts) {is_root, from_biases, lead_in} <= {1'b1, root_is_stale, 2'd0};
    else if (push) {is_root, from_biases, lead_in} <= {1'b0, changes_view, changes_view ? LEAD_IN : 2'd0};
    else if (lead_in != '0) lead_in <= lead_in - 2'd1;
    if (push) moved <= makes ? {change_t'(0), changes_of(move, black_to_move)} : '0;
    turn <= !adds || ends_pass ? '0 : int'(turn) == LAST_TURN ? turn : turn + 1'b1;
  end

  // A scan of the board lifts the root's pieces, and then puts down the new ones.
  change_t scanned;
  plane_t to_lift, to_put_down;
  logic scans, restarts, scan_has_more;
  assign scans = is_root || from_biases;
  assign restarts = !adds || ends_pass;

  // A tree of halves, since a subtraction's carry would be slower.
  function automatic logic has_several(logic [127:0] any);
    logic [127:0] several = '0;
    for (int half = 64; half > 0; half /= 2) {several, any} = {several | several >> half | any & any >> half, any | any >> half};
    return several[0];
  endfunction

  function automatic logic [$bits(change_t)+128:0] next_of_scan();
    plane_t changed, lifted, put_down;
    square_t square;
    logic goes_on;
    changed = root.black ^ seen.black | root.ones ^ seen.ones | root.twos ^ seen.twos | root.fours ^ seen.fours;
    if (!restarts) {lifted, put_down} = {to_lift, to_put_down};
    else if (is_accumulating ? from_biases : root_is_stale) {lifted, put_down} = {64'd0, occupied(seen)};
    else {lifted, put_down} = {changed & occupied(root), changed & occupied(seen)};
    square = lowest_square(|lifted ? lifted : put_down);
    goes_on = has_several({lifted, put_down});
    if (|lifted) return {goes_on, change_at(root, square, 1'b1), lifted & ~(64'd1 << square), put_down};
    return {goes_on, |put_down ? change_at(seen, square, 1'b0) : change_t'(0), 64'd0, put_down & ~(64'd1 << square)};
  endfunction

  always_ff @(posedge clk)
    if (starts || is_accumulating && scans) {scan_has_more, scanned, to_lift, to_put_down} <= next_of_scan();

  logic [1:0] place;
  logic has_more;
  assign place = turn > 2 ? 2'd3 : turn[1:0];
  assign has_more = scans ? scan_has_more : place == 2'd0 && moved[1].role != NO_PIECE
      || place == 2'd1 && moved[2].role != NO_PIECE;
  assign change = scans ? scanned : moved[place];
  assign adds = is_accumulating && lead_in == '0;
  assign begins_pass = turn == '0;
  assign ends_pass = adds && !has_more && int'(turn) + 1 >= ROUNDS;
endmodule
