// The chip as the harness sees it: its pins, and a look at its board for the lock-step test.
module harness
  import plywire_pkg::*;
(
    input logic clk,
    input logic reset,
    input logic in_valid,
    output logic in_ready,
    input logic [63:0] in_data,
    output logic out_valid,
    input logic out_ready,
    output logic [63:0] out_data,
    output state_t state,
    output ply_t ply,
    output logic enters_position,
    output logic [255:0] pieces
);
  plywire_chip chip (.*);
  assign pieces = chip.pieces;
endmodule
