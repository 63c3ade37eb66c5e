-- Written by `opcost fit`, from mine.times.jsonl.
return {
  extends = "mine.machine.lua",
  calibrated = "52 op times",
  evidence = {
    rules = "cpu",
    start_error = 0.805,
    families = {
      attention = {
        error = 0.729, shortest_ns = 87360, longest_ns = 1365390,
        mac_dtypes = { "float32" },
      },
      convolution = {
        error = 1.063, shortest_ns = 26276, longest_ns = 9950429,
        mac_dtypes = { "float32" },
      },
      copy = { error = 2.065, shortest_ns = 21638, longest_ns = 160377 },
      elementwise = { error = 1.228, shortest_ns = 18358, longest_ns = 126969 },
      gather = { error = 5.935, shortest_ns = 1721, longest_ns = 11042 },
      normalization = { error = 0.706, shortest_ns = 5871, longest_ns = 4834203 },
      pool = { error = 1.687, shortest_ns = 133506, longest_ns = 253569 },
      product = {
        error = 0.978, shortest_ns = 5745, longest_ns = 770680,
        mac_dtypes = { "float32" },
      },
      reduction = { error = 6.508, shortest_ns = 3747, longest_ns = 16656 },
      softmax = { error = 0.706, shortest_ns = 233256, longest_ns = 396907 },
    },
    params = {
      "bandwidth_ratio", "clock_ratio", "concat_run_cycles", "edge_cycles", "l2_bytes", "l3_bytes", "l3_reach",
      "launch_ns", "matrix_cycles", "norm_cycles", "operation_cycles", "pack_cycles", "record_launch_ns",
      "record_miss_ns", "run_cycles", "scalar_cycles", "skip_norm_cycles", "softmax_cycles", "tap_cycles",
      "unfold_cycles",
    },
  },
  params = {
    -- main memory's bandwidth for these kernels, over the device's gb_per_sec
    bandwidth_ratio = 1.433,
    -- the clock that the cores really run at, over the device's clock_mhz
    clock_ratio = 1.308,
    -- the same in a concatenation, a split or a gather
    concat_run_cycles = 4.171,
    -- blocked convolution: a window at the end of a row, for each of its taps
    edge_cycles = 32.64, -- not determined by the data
    -- bytes that a core moves to or from its own cache in a cycle
    l2_bytes = 55.09,
    -- bytes that a core moves to or from the shared cache in a cycle
    l3_bytes = 40.26,
    -- all data has left the shared cache after this many times its size in traffic
    l3_reach = 0.7293, -- not determined by the data
    -- starting a kernel
    launch_ns = 601.1, -- not determined by the data
    -- product: starting on one matrix of a batch
    matrix_cycles = 211,
    -- layer normalisation: an element
    norm_cycles = 1.17,
    -- a vectorised loop: each operation that the roofline counts
    operation_cycles = 0.06627,
    -- product: packing an element of a matrix that is not a weight
    pack_cycles = 0.4043, -- not determined by the data
    -- what timing an op by itself adds to each of its kernels
    record_launch_ns = 1084,
    -- what an op that is timed by itself loses to its own code being cold
    record_miss_ns = 9207,
    -- finding the next run of adjacent elements
    run_cycles = 17.45,
    -- an element of a loop that is not vectorised
    scalar_cycles = 2.009,
    -- layer normalisation fused with a residual sum: an element
    skip_norm_cycles = 14.57,
    -- softmax: an element
    softmax_cycles = 0.5536,
    -- depthwise convolution or pool: one element of a window, for a vector
    tap_cycles = 1.884,
    -- planar convolution: copying an element into the matrix of windows
    unfold_cycles = 0.2654, -- not determined by the data
  },
}
