return {
  gigaops = 10,
  gb_per_sec = 10,
  peaks = { matrix = { float32 = 20 } },
  overlap = false,
  links = { devices_per_machine = 2, within = { gb_per_sec = 4, latency_ns = 100 } },
}
