// The arbiter. Of the cells that bid it picks the dearest piece, or the cheapest, and breaks a tie by the
// fixed order of the squares. Empty squares come last, and of those the promotions first.
module arbiter
  import plywire_pkg::*;
(
    input logic clk,  // For the assertions alone.
    input pieces_t pieces,
    input plane_t bids,
    input plane_t promotion_bids,
    input logic [6:1] roles,  // The kinds of piece that may win.
    input logic cheapest,
    output logic [6:1] bidding,  // The kinds of piece that bid, whether or not they may win.
    output generator_pkg::kind_t kind,  // CAPTURE stands for any piece.
    output role_t role,
    output square_t square
);
  import generator_pkg::*;

  logic [6:1] eligible;
  plane_t tied;

  always_comb begin
    for (int each = 1; each <= 6; each++) bidding[each] = |(bids & plane_of(pieces, role_t'(each)));
    eligible = bidding & roles;

    role = NO_PIECE;
    for (int each = 1; each <= 6; each++) if (!cheapest && eligible[each]) role = role_t'(each);
    for (int each = 6; each >= 1; each--) if (cheapest && eligible[each]) role = role_t'(each);

    kind = |eligible ? CAPTURE : |promotion_bids ? PROMOTION : |(bids & ~occupied(pieces)) ? QUIET : NO_VICTIM;

    // Each kind of piece breaks its own ties, so that this need not wait for the choice among them.
    square = '0;
    if (kind == PROMOTION) square = earliest(promotion_bids);
    else
      for (int each = 0; each <= 6; each++)
      if (role == role_t'(each)) square = earliest(bids & plane_of(pieces, role_t'(each)));
  end

  assign tied = kind == PROMOTION ? promotion_bids : bids & plane_of(pieces, role);

  // Of the cells that tie, the winner is the one that loses to no other.
  one_cell_wins :
  assert property (@(posedge clk) kind != NO_VICTIM |-> (tied & ~later_than(square)) == bit_of(square));
endmodule
