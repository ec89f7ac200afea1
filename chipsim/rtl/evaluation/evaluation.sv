// The evaluation: the linear units or the network. It follows the controller's states, and says when
// one of its own has lasted long enough.
module evaluation
  import plywire_pkg::*;
  import plywire_machine::*;
  import evaluation_pkg::*;
(
    input logic clk,
    input logic reset,
    input state_t state,
    input pieces_t pieces,
    input logic black_to_move,
    input move_t move,  // Valid during MAKE.
    input logic write,
    input index_t write_index,
    input logic [31:0] write_value,  // {endgame, middlegame}, or a network's value in the low half.
    output logic root_differs,  // Valid in LOAD's last clock: the root needs ACCUMULATE.
    output logic done,  // The last clock of a run of ACCUMULATE, of MULTIPLY or of EVALUATE.
    output score_t score  // For the mover. Valid in EVALUATE's last clock.
);
  localparam int CLOCKS = NETWORK_WIDTH > 0 ? 8 : 1 + int'(PAWN_UNITS) + 3 * int'(TAPER);

  logic [2:0] waited;
  logic evaluated;
  assign evaluated = CLOCKS == 1 || waited == 3'(CLOCKS - 1);
  always_ff @(posedge clk) waited <= state == EVALUATE && !evaluated ? waited + 3'd1 : '0;

  value_t endgame, middlegame;
  assign {endgame, middlegame} = write_value;

  if (NETWORK_WIDTH > 0) begin : g_network
    logic passes_done;
    network network (
        .write_value(value_t'({endgame, middlegame})),
        .done(passes_done),
        .*
    );
    assign done = state == EVALUATE ? evaluated : passes_done;
  end else begin : g_linear
    linear linear (
        .write_entry(entry_t'({middlegame, endgame})),
        .*
    );
    assign root_differs = 1'b0;
    assign done = evaluated;
  end
endmodule
