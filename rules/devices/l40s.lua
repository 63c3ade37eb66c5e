-- Written by `opcost fit`, for several rule sets.
return {
  extends = "l40s-spec",
  calibrated = "461 op times from NVIDIA's aiconfigurator tables; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.667,
    families = {
      collective = { error = 0.377, shortest_ns = 6890, longest_ns = 646165650 },
      product = {
        error = 0.321, shortest_ns = 2342, longest_ns = 276732353,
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
    all_reduce_scaling = 1.096,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.98,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.8272,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 15030,
    -- starting and ending a collective
    collective_start_ns = 6105,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.1648, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.133,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 4.161,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.4317, -- not determined by the data
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 13.9, -- not determined by the data
    -- a ring's step, in a link's latencies
    link_latency_share = 0.7646,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 0.2467,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.6416,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.4247,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 39.85,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.7153,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 5.978, -- not determined by the data
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 2823,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 138.5,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 9.342,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 293, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.807,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 10.51, -- not determined by the data
    -- the second kernel of a product that is split along k
    split_cycles = 4275,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 2291, -- not determined by the data
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.488,
        families = {
          attention = {
            error = 0.144, shortest_ns = 8252, longest_ns = 177567403,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.678, shortest_ns = 5248, longest_ns = 323098745 },
          product = {
            error = 0.346, shortest_ns = 2559, longest_ns = 278116001,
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
        append_loads = 14.91,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.7902,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.09748, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 1.183,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 6.857,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.552,
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 11.01, -- not determined by the data
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 43.88,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.707,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 2.755, -- not determined by the data
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2414,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 394,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 9.36,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 143.8, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 2.686,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 4580,
        -- decoding: starting and ending a tile
        paged_decode_cycles = 5376,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.844,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.3456,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 1.818,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 3303,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.3084,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.137,
        -- prefill: share of the peak within a step
        paged_share = 0.6606,
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 1.12,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 5221,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.6328,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.1899,
        -- quantising a product's input: a row
        quantize_row_cycles = 1202,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 682.8,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 150, -- not determined by the data
        -- 8-bit products: share of the peak within a step
        scaled_share = 0.7863,
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 76.2,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 957.3,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 344.4,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 1.34,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 7.261, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 3584,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 2085, -- not determined by the data
      },
    },
  },
}
