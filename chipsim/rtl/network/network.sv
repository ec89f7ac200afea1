// The network (NNUE): 768 inputs, one hidden layer and one output.
//
// A run of ACCUMULATE goes through the changed pieces once for each pass. It reads the accumulators of
// the level above and writes this level's, so nothing is copied, and UNMAKE only goes back a level.
module network
  import plywire_pkg::*;
  import evaluation_pkg::*;
  import network_pkg::*;
(
    input logic clk,
    input logic reset,
    input state_t state,
    input pieces_t pieces,
    input logic black_to_move,
    input move_t move,
    input logic write,
    input index_t write_index,
    input value_t write_value,
    output logic root_differs,
    output logic done,  // The last clock of a run of ACCUMULATE, or of MULTIPLY.
    output score_t score  // Valid in the eighth clock after MULTIPLY.
);
  delivery_t delivery;
  value_t output_bias;
  network_loader network_loader (.*);

  change_t change;
  logic is_root, root_is_empty, is_first_piece, is_last_piece;
  network_pieces network_pieces (
      .empties(reset || write),
      .*
  );

  logic accumulates, multiplies, ends_pass;
  pass_t pass;
  ply_t  level;
  assign accumulates = state == ACCUMULATE;
  assign multiplies = state == MULTIPLY;
  assign ends_pass = multiplies || is_last_piece;
  assign done = ends_pass && pass == pass_t'(PASSES - 1);

  always_ff @(posedge clk) begin
    if (!(accumulates || multiplies) || done) pass <= '0;
    else if (ends_pass) pass <= pass + 1'b1;

    if (state == LOAD) level <= '0;
    else if (state == MAKE) level <= level + 7'd1;
    else if (state == UNMAKE) level <= level - 7'd1;
  end

  row_t own_row, enemy_row;
  assign own_row = multiplies ? OUTPUT_ROW : piece_number(change.role, change.square, change.black);
  assign enemy_row = multiplies ? OUTPUT_ROW : piece_number(change.role, change.square, !change.black);

  fetch_t fetch;
  always_comb begin
    fetch.reads = accumulates || multiplies;
    fetch.pass  = pass;
    fetch.own   = bank_address(own_row, pass);
    fetch.enemy = bank_address(enemy_row, pass);
    fetch.level = level_address(multiplies || is_root ? level : level - 7'd1, pass);
  end

  step_t step;
  always_ff @(posedge clk) begin
    step.accumulates <= accumulates;
    step.multiplies <= multiplies;
    step.black <= multiplies ? black_to_move : change.black;
    step.lifts <= change.lifts;
    step.begins <= is_first_piece;
    step.from_bias <= root_is_empty;
    step.level <= level_address(level, pass);
  end

  // The stages of a product, each a clock after the last.
  logic squares, sums;
  always_ff @(posedge clk) {squares, sums} <= {step.multiplies, squares};

  product_t products[LANES];
  for (genvar i = 0; i < LANES; i++) begin : g_lane
    network_lane network_lane (
        .number (10'(i)),
        .product(products[i]),
        .*
    );
  end

  network_output network_output (.*);
endmodule
