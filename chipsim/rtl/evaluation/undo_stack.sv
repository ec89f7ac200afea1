// Keeps what a running sum was before each move of the line, for UNMAKE to restore.
module undo_stack
  import plywire_pkg::*;
#(
    parameter int WIDTH = 1
) (
    input logic clk,
    input state_t state,
    input logic [WIDTH-1:0] present,
    output logic [WIDTH-1:0] earlier  // Valid from the second clock after a MAKE or an UNMAKE.
);
  logic [WIDTH-1:0] line[MAX_PLY];
  ply_t level;

  always_ff @(posedge clk) begin
    if (state == MAKE) line[level] <= present;
    else earlier <= line[level-7'd1];

    if (state == LOAD) level <= '0;
    else if (state == MAKE) level <= level + 7'd1;
    else if (state == UNMAKE) level <= level - 7'd1;
  end
endmodule
