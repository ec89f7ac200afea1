// Finds the lane and the address of each value that the host writes, in two clocks.
module network_loader
  import evaluation_pkg::*;
  import network_pkg::*;
(
    input logic clk,
    input logic reset,
    input logic write,
    input index_t write_index,
    input value_t write_value,
    output delivery_t delivery,
    output value_t output_bias
);
  // The host's rows: the viewer's pieces, the enemy's, the biases, the mover's output weights and the
  // opponent's. The output's bias follows them.
  localparam index_t ENEMY_ROWS = index_t'(BANK_ROWS);
  localparam index_t BIASES = 2 * ENEMY_ROWS;
  localparam index_t MOVER_WEIGHTS = BIASES + 1;
  localparam index_t OPPONENT_WEIGHTS = BIASES + 2;
  localparam index_t OUTPUT_BIAS = BIASES + 3;
  localparam value_t HEAVIEST = 16'sd127;

  logic holds;
  index_t row;
  logic [10:0] neuron;
  value_t value;
  always_ff @(posedge clk) begin
    holds <= write;
    if (write) begin
      row <= write_index / index_t'(NEURONS);
      neuron <= 11'(write_index % index_t'(NEURONS));
      value <= write_value;
    end
  end

  pass_t pass;
  row_t  piece;
  assign pass  = pass_t'(neuron / 11'(LANES));
  assign piece = row_t'(row < ENEMY_ROWS ? row : row - ENEMY_ROWS);

  always_ff @(posedge clk) begin
    {delivery.banks, delivery.is_bias} <= '0;
    if (holds) begin
      delivery.lane <= 10'(neuron % 11'(LANES));
      delivery.pass <= pass;
      delivery.address <= bank_address(row < BIASES ? piece : OUTPUT_ROW, pass);
      delivery.value <= value;
      delivery.is_bias <= row == BIASES;
      if (row < BIASES && piece != OUTPUT_ROW) delivery.banks <= row < ENEMY_ROWS ? 2'b01 : 2'b10;
      if (row == MOVER_WEIGHTS || row == OPPONENT_WEIGHTS) begin
        delivery.banks <= row == MOVER_WEIGHTS ? 2'b01 : 2'b10;
        delivery.value <= value > HEAVIEST ? HEAVIEST : value < -HEAVIEST ? -HEAVIEST : value;
      end
    end

    if (reset) output_bias <= '0;
    else if (holds && row == OUTPUT_BIAS && neuron == 0) output_bias <= value;
  end
endmodule
