// Sums the lanes' products over the passes, and scales the sum to centipawns, rounding towards zero.
// The score comes five clocks after the last products.
module network_output
  import plywire_pkg::*;
  import evaluation_pkg::*;
  import network_pkg::*;
(
    input logic clk,
    input logic sums,  // There are products in this clock.
    input product_t products[LANES],
    input value_t output_bias,
    output score_t score
);
  localparam int GROUP = 8;
  localparam int GROUPS = (LANES + GROUP - 1) / GROUP;
  typedef logic signed [27:0] group_t;
  // The sum wraps at 32 bits, as the model's does. The bias is added outside that.
  typedef logic signed [31:0] total_t;
  typedef logic signed [32:0] output_t;

  // An output of 255 * 255 * 64 is worth 400 centipawns, so one centipawn is 4 * 2601.
  localparam output_t LIMIT = output_t'(EVALUATION_LIMIT) * 4 * 2601;
  // A 26-bit number over 2601 is its product with this, less the last 38 bits.
  localparam logic [26:0] RECIPROCAL = 27'((64'd1 << 38) / 2601 + 1);

  group_t groups[GROUPS];
  for (genvar g = 0; g < GROUPS; g++) begin : g_group
    function automatic group_t group_sum();
      group_t sum = '0;
      for (int i = GROUP * g; i < GROUP * (g + 1) && i < LANES; i++) sum += group_t'(products[i]);
      return sum;
    endfunction

    group_t group;
    always_ff @(posedge clk) if (sums) group <= group_sum();
    assign groups[g] = group;
  end

  function automatic total_t with_groups(total_t start);
    total_t sum = start;
    for (int g = 0; g < GROUPS; g++) sum += total_t'(groups[g]);
    return sum;
  endfunction

  logic totals, continues;
  total_t total;
  always_ff @(posedge clk) begin
    {totals, continues} <= {sums, totals};
    if (totals) total <= with_groups(continues ? total : '0);
  end

  output_t biased, size;
  assign biased = output_t'(total) + (output_t'(output_bias) <<< 8) - output_t'(output_bias);
  assign size   = biased < 0 ? -biased : biased;

  logic [25:0] quarter;
  logic [1:0] is_negative;
  score_t quotient;
  always_ff @(posedge clk) begin
    quarter <= 26'((size > LIMIT ? LIMIT : size) >>> 2);
    is_negative <= {is_negative[0], biased < 0};
    quotient <= score_t'(53'(quarter) * 53'(RECIPROCAL) >> 38);
    score <= is_negative[1] ? -quotient : quotient;
  end
endmodule
