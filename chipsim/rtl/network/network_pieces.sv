// Gives the changed pieces, one in each clock of ACCUMULATE, and starts again after the last. They are
// a move's two or three, or those in which a job's root differs from the last root.
module network_pieces
  import plywire_pkg::*;
  import evaluation_pkg::*;
(
    input logic clk,
    input logic empties,  // The weights change, so the root's accumulators stand for nothing.
    input state_t state,
    input pieces_t pieces,
    input logic black_to_move,
    input move_t move,
    input logic done,
    output logic root_differs,
    output logic is_root,
    output logic root_is_empty,
    output change_t change,
    output logic is_first_piece,
    output logic is_last_piece
);
  // What the first level of accumulators stands for.
  pieces_t root;
  plane_t  changed;
  assign changed = root.black ^ pieces.black | root.ones ^ pieces.ones | root.twos ^ pieces.twos
      | root.fours ^ pieces.fours;
  assign root_differs = changed != 0;

  always_ff @(posedge clk)
    if (empties) {root_is_empty, root} <= {1'b1, pieces_t'(0)};
    else if (state == ACCUMULATE && is_root && done) {root_is_empty, root} <= {1'b0, pieces};

  // The pieces to lift lie above those to put down. The lowest, at `place`, is in hand.
  logic [127:0] pending;
  logic [6:0] place;
  logic root_ends;

  // {whether it is the only one, its place} for the lowest bit, by a tree of halves.
  function automatic logic [7:0] lowest(logic [127:0] bits);
    logic [127:0] any = bits;
    logic [127:0] several = '0;
    logic [6:0] places[128];
    for (int i = 0; i < 128; i++) places[i] = 7'(i);
    for (int nodes = 64; nodes > 0; nodes /= 2)
      for (int i = 0; i < nodes; i++) begin
        places[i] = any[2*i] ? places[2*i] : places[2*i+1];
        several[i] = several[2*i] || several[2*i+1] || any[2*i] && any[2*i+1];
        any[i] = any[2*i] || any[2*i+1];
      end
    return {!several[0], places[0]};
  endfunction

  logic restarts;
  logic [127:0] left;
  assign restarts = state != ACCUMULATE || is_last_piece;
  assign left = restarts ? {changed & occupied(root), changed & occupied(pieces)}
      : pending & ~(128'b1 << place);

  change_t [2:0] moved;
  logic [1:0] turn;

  always_ff @(posedge clk) begin
    if (state == LOAD || state == ACCUMULATE && is_root) begin
      pending <= left;
      {root_ends, place} <= lowest(left);
    end
    if (state == LOAD) is_root <= 1'b1;
    if (state == MAKE) {is_root, moved} <= {1'b0, changes_of(move, black_to_move)};
    turn <= restarts ? '0 : turn + 2'd1;
    is_first_piece <= restarts;
  end

  change_t root_change;
  assign root_change = place[6] ? change_at(root, place[5:0], 1'b1) : change_at(pieces, place[5:0], 1'b0);
  assign change = is_root ? root_change : moved[turn];
  assign is_last_piece = is_root ? root_ends : turn == (moved[2].role == NO_PIECE ? 2'd1 : 2'd2);
endmodule
