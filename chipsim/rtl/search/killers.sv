// Two quiet moves for each ply that have cut off there.
module killers
  import plywire_pkg::*;
  import generator_pkg::*;
(
    input logic clk,
    input logic clear,
    input ply_t cleared_row,
    input ply_t next_ply,  // The row is read a clock ahead.
    input logic learns,
    input code_t cutoff,
    output code_t first,
    output code_t second
);
  logic [31:0] rows[MAX_PLY];

  always_ff @(posedge clk)
    if (clear || learns && cutoff != first) rows[clear?cleared_row : next_ply] <= clear ? '0 : {cutoff, first};
    else {first, second} <= rows[next_ply];
endmodule
