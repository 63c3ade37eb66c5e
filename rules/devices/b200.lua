-- Written by `opcost fit`, for several rule sets.
return {
  extends = "b200-sxm",
  calibrated = "461 op times from NVIDIA's aiconfigurator tables; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.434,
    families = {
      collective = { error = 0.256, shortest_ns = 9306, longest_ns = 1421995 },
      product = {
        error = 0.187, shortest_ns = 2102, longest_ns = 37768568,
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
    all_reduce_scaling = 1.045,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.9253,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 1, -- at its bound
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 13380,
    -- starting and ending a collective
    collective_start_ns = 7978,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.2277, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.092, -- not determined by the data
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 24.85,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.4426, -- not determined by the data
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 25.76, -- not determined by the data
    -- a ring's step, in a link's latencies
    link_latency_share = 2.821,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 1.174,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.5237,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.2273,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 112.1,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.8884,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 10.13, -- not determined by the data
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 1799,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 146.2,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 30.23,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 181, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 3.712,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 6.866, -- not determined by the data
    -- the second kernel of a product that is split along k
    split_cycles = 5635,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 528.3, -- not determined by the data
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.493,
        families = {
          attention = {
            error = 0.195, shortest_ns = 9005, longest_ns = 29744100,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.537, shortest_ns = 7282, longest_ns = 2814676 },
          product = {
            error = 0.25, shortest_ns = 2138, longest_ns = 38098314,
            mac_dtypes = { "bfloat16", "float8e4m3fn" },
          },
        },
        params = {
          "all_reduce_scaling", "append_loads", "bandwidth_share", "block_cycles", "bulk_start_ns",
          "collective_start_ns", "crowding_exponent", "decode_start_cycles", "decode_step_cycles", "dependent_cycles",
          "flash_head_cycles", "flash_stall_ns", "flash_start_cycles", "flash_step_cycles", "flash_tile_cycles",
          "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "launch_ns", "link_latency_share",
          "link_scaling", "link_share", "load_cycles", "load_miss_ns", "low_latency_share", "matrix_feed_bytes",
          "matrix_share", "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles", "matrix_store_bytes",
          "matrix_tile_cycles", "miss_ns", "overlap_exponent", "paged_combine_cycles", "paged_decode_cycles",
          "paged_fill", "paged_key_cycles", "paged_part_cycles", "paged_prefill_cycles", "paged_query_cycles",
          "paged_score_cycles", "paged_share", "paged_tail", "peer_barrier_ns", "peer_share", "product_bandwidth_share",
          "quantize_element_cycles", "quantize_row_cycles", "read_alignment_exponent", "record_attention_ns",
          "record_launch_ns", "scaled_feed_bytes", "scaled_share", "scaled_stall_ns", "scaled_start_cycles",
          "scaled_step_cycles", "scaled_store_bytes", "setup_cycles", "split_bytes", "split_cycles",
          "tile_counter_cycles", "write_alignment_exponent",
        },
      },
      params = {
        -- appending to the cache: a block's time, in loads
        append_loads = 16.41,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.9659,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.2127, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 0.7102,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 35.13,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.7461,
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 19.78,
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 110.4,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.8797,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 10.13, -- not determined by the data
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 1335,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 151.7,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 42.93,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 48.08, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 2.866,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 149.9, -- not determined by the data
        -- decoding: starting and ending a tile
        paged_decode_cycles = 2259,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.548,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.06366,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 0.4966,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 3226,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.1727,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.05212,
        -- prefill: share of the peak within a step
        paged_share = 1, -- at its bound
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 1.224,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 7281,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.6172,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.4125,
        -- quantising a product's input: a row
        quantize_row_cycles = 1573,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 3351,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 281.3, -- not determined by the data
        -- 8-bit products: share of the peak within a step
        scaled_share = 1, -- at its bound
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 20.39,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 3403,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 108.5,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 18.63,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 6.239,
        -- the second kernel of a product that is split along k
        split_cycles = 5992,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 245.9, -- not determined by the data
      },
    },
  },
}
