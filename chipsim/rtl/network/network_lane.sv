// One neuron in each pass, as both sides see it: its weights, its accumulators and its two products.
//
// A piece is its owner's own and the other side's enemy. So the two sides always read different banks,
// and each weight is stored once.
module network_lane
  import plywire_pkg::*;
  import evaluation_pkg::*;
  import network_pkg::*;
(
    input logic clk,
    input logic [9:0] number,
    input delivery_t delivery,
    input fetch_t fetch,
    input step_t step,
    input logic squares,
    output product_t product
);
  localparam value_t ACTIVE = 16'sd255;

  // White's, with Black's above it.
  typedef value_t [1:0] pair_t;

  value_t own_bank[BANK_ROWS*PASSES], enemy_bank[BANK_ROWS*PASSES], biases[2**$bits(pass_t)];
  // A pass never uses a level's word in the clock in which it is written.
  (* no_rw_check *) pair_t levels[MAX_PLY*PASSES];

  value_t own, enemy, bias;
  pair_t stored, running;

  always_ff @(posedge clk)
    if (fetch.reads) begin
      own <= own_bank[fetch.own];
      enemy <= enemy_bank[fetch.enemy];
      bias <= biases[fetch.pass];
      stored <= levels[fetch.level];
    end else if (delivery.lane == number) begin
      if (delivery.banks[0]) own_bank[delivery.address] <= delivery.value;
      if (delivery.banks[1]) enemy_bank[delivery.address] <= delivery.value;
      if (delivery.is_bias) biases[delivery.pass] <= delivery.value;
    end

  function automatic value_t weight(logic black);
    return black == step.black ? own : enemy;
  endfunction

  // To subtract is to add the complement and one.
  function automatic value_t accumulated(logic black);
    value_t start = !step.begins ? running[black] : step.from_bias ? bias : stored[black];
    return start + (weight(black) ^ {16{step.lifts}}) + 16'(step.lifts);
  endfunction

  always_ff @(posedge clk)
    if (step.accumulates) begin
      running <= {accumulated(1'b1), accumulated(1'b0)};
      levels[step.level] <= {accumulated(1'b1), accumulated(1'b0)};
    end

  function automatic logic [7:0] clip(value_t accumulator);
    return 8'(accumulator < 0 ? '0 : accumulator > ACTIVE ? ACTIVE : accumulator);
  endfunction

  // A clipped value times a weight fits 16 bits, so the weight goes in first.
  function automatic value_t weighed(logic black);
    logic signed [7:0] output_weight = 8'(weight(black));
    return value_t'(output_weight) * value_t'(clip(stored[black]));
  endfunction

  logic [7:0] white_clipped, black_clipped;
  value_t white_weighed, black_weighed;

  always_ff @(posedge clk) begin
    if (squares)
      product <= product_t'(white_weighed) * product_t'(white_clipped)
          + product_t'(black_weighed) * product_t'(black_clipped);
    if (step.multiplies) begin
      {black_clipped, white_clipped} <= {clip(stored[1]), clip(stored[0])};
      {black_weighed, white_weighed} <= {weighed(1'b1), weighed(1'b0)};
    end
  end
endmodule
