// The piece register of each cell, and the side to move. A move rewrites two or three cells at once.
module board
  import plywire_pkg::*;
  import generator_pkg::*;
(
    input logic clk,
    input logic load_turn,
    input logic load_plane,  // A frame's four planes shift in, one a clock.
    input logic [63:0] word,
    input logic restore,
    input pieces_t restored_pieces,
    input logic restored_black_to_move,
    input change_t change,
    output pieces_t pieces,
    output logic black_to_move
);
  typedef logic [3:0] piece_t;  // Its colour, then its role.

  function automatic plane_t written(plane_t old, plane_t cells, logic value);
    return value ? old | cells : old & ~cells;
  endfunction

  function automatic pieces_t put(pieces_t old, plane_t cells, piece_t piece);
    return {
      written(old.black, cells, piece[3]),
      written(old.ones, cells, piece[0]),
      written(old.twos, cells, piece[1]),
      written(old.fours, cells, piece[2])
    };
  endfunction

  localparam plane_t PASSING_RANKS = 64'hffff << 24;

  move_t move;
  logic in_passing;
  piece_t on_origin, on_destination, on_victim;
  assign move = change.move;
  assign in_passing = move.victim != move.to;

  // At an unmake the side to move is the one that lost the victim.
  always_comb begin
    on_origin = change.makes ? '0 : {!black_to_move, move.mover};
    on_victim = change.makes || move.captured == NO_PIECE ? '0 : {black_to_move, move.captured};
    on_destination = change.makes ? {black_to_move, move.lands} : in_passing ? '0 : on_victim;
  end

  always_ff @(posedge clk) begin
    if (restore) pieces <= restored_pieces;
    else if (load_plane) pieces <= {pieces.ones, pieces.twos, pieces.fours, word};
    else if (change.makes || change.unmakes)
      pieces <= put(
          put(
              put(pieces, bit_of(move.victim) & PASSING_RANKS, on_victim), bit_of(move.to), on_destination
          ),
          bit_of(move.from),
          on_origin
      );

    if (restore) black_to_move <= restored_black_to_move;
    else if (load_turn) black_to_move <= word[4];
    else if (change.makes || change.unmakes || change.passes) black_to_move <= !black_to_move;
  end
endmodule
