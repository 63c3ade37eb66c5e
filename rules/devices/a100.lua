-- Written by `opcost fit`, for several rule sets.
return {
  extends = "a100-sxm",
  calibrated = "446 op times from NVIDIA's aiconfigurator tables; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.534,
    families = {
      collective = { error = 0.204, shortest_ns = 10676, longest_ns = 4276024 },
      product = {
        error = 0.226, shortest_ns = 3520, longest_ns = 37942505,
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
    all_reduce_scaling = 1.034,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.9714,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.7581,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 22220,
    -- starting and ending a collective
    collective_start_ns = 9865,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.341, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 0.8699,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 21.06, -- not determined by the data
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.5027, -- not determined by the data
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 16.3, -- not determined by the data
    -- a ring's step, in a link's latencies
    link_latency_share = 1.716,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 1.104,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.5678,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.2035,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 43.87,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.9713,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 11.57, -- not determined by the data
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 2755,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 401.4,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 10.76,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 296.2, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 3.057,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 30.34, -- not determined by the data
    -- the second kernel of a product that is split along k
    split_cycles = 2900,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 4558,
  },
  sets = {
    vllm = {
      calibrated = "1,652 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.346,
        families = {
          attention = {
            error = 0.147, shortest_ns = 12452, longest_ns = 190489615,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.22, shortest_ns = 5368, longest_ns = 8319871 },
          product = {
            error = 0.229, shortest_ns = 3541, longest_ns = 37659294,
            mac_dtypes = { "bfloat16" },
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
          "peer_barrier_ns", "peer_share", "product_bandwidth_share", "read_alignment_exponent", "record_attention_ns",
          "record_launch_ns", "setup_cycles", "small_kernel_cycles", "split_bytes", "split_cycles",
          "tile_counter_cycles", "write_alignment_exponent",
        },
      },
      params = {
        -- appending to the cache: a block's time, in loads
        append_loads = 31.15,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 1, -- at its bound
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.8035,
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 0.7813,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 11.73,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.3442, -- not determined by the data
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 17.13, -- not determined by the data
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 33.69,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.9876,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 6.883, -- not determined by the data
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2461,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 385.4,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 10.56,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 152.4, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 2.978,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 4478,
        -- decoding: starting and ending a tile
        paged_decode_cycles = 1373,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.294,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.2416,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 2.683,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 1107,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.2366,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.04587, -- not determined by the data
        -- prefill: share of the peak within a step
        paged_share = 0.6842,
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 1.804,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 5365,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.6678,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 2315,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 61.9, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 3002,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 2752,
      },
    },
  },
}
