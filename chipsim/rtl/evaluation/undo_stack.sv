// Keeps what a running sum was before each move of the line, for UNMAKE to restore.
module undo_stack
  import plywire_pkg::*;
#(
    parameter type kept_t = logic
) (
    input logic clk,
    input state_t state,
    input kept_t present,
    output kept_t earlier  // Valid from the second clock after a MAKE. A ply that ends on an illegal move unmakes twice in a row.
);
  kept_t line[MAX_PLY];
  ply_t level;

  always_ff @(posedge clk) begin
    if (state == MAKE) line[level] <= present;
    else earlier <= line[level-(state == UNMAKE ? 7'd2 : 7'd1)];

    if (state == LOAD) level <= '0;
    else if (state == MAKE) level <= level + 7'd1;
    else if (state == UNMAKE) level <= level - 7'd1;
  end
endmodule
