-- Written by `opcost fit`, for several rule sets.
return {
  extends = "device.lua",
  rules = "rules.lua",
  calibrated = "6 op times",
  evidence = {
    rules = "rules.lua",
    start_error = 0.536,
    families = {
      product = {
        error = 0.021, shortest_ns = 320, longest_ns = 1720,
        mac_dtypes = { "float32" },
      },
    },
    params = {
      "share",
    },
  },
  params = {
    -- of the peak that a product reaches
    share = 0.5001,
  },
  sets = {
    ["runtime.lua"] = {
      calibrated = "6 op times",
      evidence = {
        rules = "runtime.lua",
        start_error = 0.41,
        families = {
          product = {
            error = 0.817, shortest_ns = 513, longest_ns = 1413,
            mac_dtypes = { "float32" },
          },
        },
        params = {
          "call_ns",
        },
      },
      params = {
        -- time to call a product
        call_ns = 292.6,
      },
    },
  },
}
