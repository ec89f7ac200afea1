// The network's shape. A lane serves one neuron of both sides in each pass, so it counts as two of the
// machine's multipliers.
package network_pkg;
  import plywire_machine::*;

  // A chip without a network builds none of this, but its constants must still exist.
  localparam int NEURONS = NETWORK_WIDTH > 0 ? NETWORK_WIDTH : 1;
  localparam int PASSES = MULTIPLIERS > 1 ? (2 * NEURONS + MULTIPLIERS - 1) / MULTIPLIERS : 2 * NEURONS;
  localparam int LANES = (NEURONS + PASSES - 1) / PASSES;

  // A bank holds a row of weights for each piece of one colour: the viewer's own, or the enemy's.
  localparam int BANK_ROWS = 384;
  typedef logic [8:0] row_t;
  // No pawn stands on a1, so that row holds the output weights instead.
  localparam row_t OUTPUT_ROW = '0;

  typedef logic [(PASSES > 1 ? $clog2(PASSES) : 1)-1:0] pass_t;
  typedef logic [$clog2(BANK_ROWS*PASSES)-1:0] bank_address_t;
  typedef logic [$clog2(plywire_pkg::MAX_PLY*PASSES)-1:0] level_address_t;

  // A value on its way into a lane's memories.
  typedef struct packed {
    logic [1:0] banks;  // The enemy's bank, and the viewer's own.
    logic is_bias;
    logic [9:0] lane;
    pass_t pass;
    bank_address_t address;
    evaluation_pkg::value_t value;
  } delivery_t;

  // What every lane reads in a clock of ACCUMULATE or MULTIPLY.
  typedef struct packed {
    logic reads;
    pass_t pass;
    bank_address_t own;
    bank_address_t enemy;
    level_address_t level;
  } fetch_t;

  // What every lane does with that in the next clock.
  typedef struct packed {
    logic accumulates;
    logic multiplies;
    logic black;  // Whose own bank it is: the piece's colour, or the mover's.
    logic lifts;
    logic begins;  // The pass's first piece.
    logic from_bias;
    level_address_t level;
  } step_t;

  // A lane's two clipped squares, each times its weight.
  typedef logic signed [24:0] product_t;

  function automatic bank_address_t bank_address(row_t row, pass_t pass);
    return bank_address_t'(int'(row) * PASSES + int'(pass));
  endfunction

  function automatic level_address_t level_address(plywire_pkg::ply_t level, pass_t pass);
    return level_address_t'(int'(level) * PASSES + int'(pass));
  endfunction
endpackage
