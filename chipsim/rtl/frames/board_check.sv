// Whether the planes that have been loaded could come from a game of chess. The first fault found counts.
module board_check
  import plywire_pkg::*;
  import generator_pkg::*;
  import frame_pkg::*;
(
    input logic checks,
    input pieces_t pieces,
    input logic black_to_move,
    input passing_t passing,
    output fault_t fault
);
  // A lone square has one rank and one file.
  function automatic logic is_one_square(plane_t plane);
    logic [7:0] ranks, files;
    files = '0;
    for (int rank = 0; rank < 8; rank++) begin
      ranks[rank] = |plane[8*rank+:8];
      files |= plane[8*rank+:8];
    end
    return ranks == 8'd1 << lowest_of_eight(ranks) && files == 8'd1 << lowest_of_eight(files);
  endfunction

  plane_t kings, pawns, passer;
  assign kings  = plane_of(pieces, KING);
  assign pawns  = plane_of(pieces, PAWN);
  assign passer = passing_pawn(passing, black_to_move);

  always_comb
    if (!checks) fault = NO_FAULT;
    else if (passing > 4'd8) fault = BAD_PASSING_FILE;
    else if (|(pieces.ones & pieces.twos & pieces.fours | pieces.black & ~occupied(pieces))) fault = BAD_PLANES;
    else if (!is_one_square(kings & pieces.black) || !is_one_square(kings & ~pieces.black)) fault = BAD_KINGS;
    else if (|(pawns & BACK_RANKS)) fault = PAWN_ON_BACK_RANK;
    else if (|(passer & ~(pawns & (black_to_move ? ~pieces.black : pieces.black))
        | one_rank(passer, !black_to_move) & occupied(pieces)))
      fault = BAD_EN_PASSANT;
    else fault = NO_FAULT;
endmodule
