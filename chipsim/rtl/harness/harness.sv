// The chip as the harness sees it: its pins, and a look at its board for the lock-step test.
module harness
  import plywire_pkg::*;
(
    input logic beat,  // Each change of it is a whole clock.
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
  // The clock falls again by itself, which spares Verilator an evaluation for the falling edge.
  logic clk, last_beat;
  assign clk = beat != last_beat;
  always_ff @(posedge clk) last_beat <= beat;

  plywire_chip chip (.*);
  assign pieces = chip.pieces;
endmodule
