-- Written by `opcost fit`, for several rule sets.
return {
  extends = "rtx-pro-6000-spec",
  calibrated = "461 op times from NVIDIA's aiconfigurator tables; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.509,
    families = {
      collective = { error = 0.238, shortest_ns = 6088, longest_ns = 41876838 },
      product = {
        error = 0.231, shortest_ns = 2475, longest_ns = 168037848,
        mac_dtypes = { "bfloat16" },
      },
    },
    params = {
      "all_reduce_scaling", "all_to_all_scaling", "bandwidth_share", "bulk_start_ns", "collective_start_ns",
      "crowding_exponent", "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "launch_ns",
      "link_latency_share", "link_scaling", "link_share", "low_latency_share", "matrix_feed_bytes", "matrix_share",
      "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles", "matrix_store_bytes", "matrix_tile_cycles",
      "miss_ns", "overlap_exponent", "product_bandwidth_share", "read_alignment_exponent", "record_launch_ns",
      "split_bytes", "split_cycles", "tile_counter_cycles", "write_alignment_exponent",
    },
  },
  params = {
    -- what they do to an all-reduce besides, where a switch adds the values
    all_reduce_scaling = 0.9982,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.8666,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.8949,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 12160,
    -- starting and ending a collective
    collective_start_ns = 4580,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.2432, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.45,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 5.983,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.322, -- not determined by the data
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 13.21, -- not determined by the data
    -- a ring's step, in a link's latencies
    link_latency_share = 1.492,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 0.8399,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.5071,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.265,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 109.7, -- not determined by the data
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.9086,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 4.014, -- not determined by the data
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 2457,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 297.2,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 10.24,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 716.1, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.838,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 8.992, -- not determined by the data
    -- the second kernel of a product that is split along k
    split_cycles = 3691,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 4332, -- not determined by the data
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.304,
        families = {
          attention = {
            error = 0.162, shortest_ns = 8418, longest_ns = 114880587,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.216, shortest_ns = 4397, longest_ns = 60158547 },
          product = {
            error = 0.218, shortest_ns = 2499, longest_ns = 169291409,
            mac_dtypes = { "bfloat16", "float8e4m3fn" },
          },
        },
        params = {
          "all_reduce_scaling", "append_loads", "bandwidth_share", "block_cycles", "bulk_start_ns",
          "collective_start_ns", "crowding_exponent", "decode_start_cycles", "decode_step_cycles", "dependent_cycles",
          "flash2_score_cycles", "flash2_share", "flash2_tile_cycles", "flash_stall_ns", "index_instructions",
          "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "launch_ns", "link_latency_share",
          "link_scaling", "link_share", "load_cycles", "load_miss_ns", "low_latency_share", "matrix_feed_bytes",
          "matrix_share", "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles", "matrix_store_bytes",
          "matrix_tile_cycles", "miss_ns", "operand_instructions", "operation_instructions", "overlap_exponent",
          "paged_combine_cycles", "paged_decode_cycles", "paged_fill", "paged_key_cycles", "paged_part_cycles",
          "paged_prefill_cycles", "paged_query_cycles", "paged_score_cycles", "paged_share", "paged_tail",
          "peer_barrier_ns", "peer_share", "product_bandwidth_share", "quantize_element_cycles", "quantize_row_cycles",
          "read_alignment_exponent", "record_attention_ns", "record_launch_ns", "scaled_feed_bytes", "scaled_share",
          "scaled_stall_ns", "scaled_start_cycles", "scaled_step_cycles", "scaled_store_bytes", "setup_cycles",
          "small_kernel_cycles", "split_bytes", "split_cycles", "tile_counter_cycles", "write_alignment_exponent",
        },
      },
      params = {
        -- appending to the cache: a block's time, in loads
        append_loads = 22.17,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.9117,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.2489, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 1.234,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 5.964,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.7246,
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 8.977,
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 107.3, -- not determined by the data
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.898,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 1.898, -- not determined by the data
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2035,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 304.3,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 10.02,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 361.6,
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 2.653,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 5993,
        -- decoding: starting and ending a tile
        paged_decode_cycles = 4611,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.391,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.359,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 2.336,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 3361,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.43,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.07223,
        -- prefill: share of the peak within a step
        paged_share = 0.7467,
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 1.463,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 4384,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.6267,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.2737,
        -- quantising a product's input: a row
        quantize_row_cycles = 1340,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 337.8,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 149.2, -- not determined by the data
        -- 8-bit products: share of the peak within a step
        scaled_share = 0.9352,
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 19.57,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 3265,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 347.3,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 10.42,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 9.693, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 3705,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 4793,
      },
    },
  },
}
