-- The roofs of the roofline plot: the bandwidth and the peaks that the most expensive nodes were timed with.
local selection = require("opcost.report.nodes.selection")

local NODES_ASKED, MOST_PEAKS = 50, 3

---@param timing opcost.Timing
---@param has_macs boolean
---@return { label: string, rate: number }
local function peak_of(timing, has_macs)
  local rate = has_macs and timing.mac_gigaops or timing.gigaops
  local unit = timing.unit
  if not unit then unit = rate ~= timing.gigaops and "matrix" or "vector" end
  return { label = timing.dtype .. " " .. unit, rate = rate }
end

---@param report opcost.Report
---@param figures opcost.Figures
---@return { bandwidth: number?, peaks: { label: string, rate: number }[] } rates for one nanosecond, highest first
return function(report, figures)
  local peaks, seen, bandwidth = {}, {}, nil
  for _, i in ipairs(selection.sort_nodes(figures, figures:all(), "time", NODES_ASKED)) do
    local timing = report:explain(i).timing
    local peak = peak_of(timing, figures.column.macs[i] > 0)
    bandwidth = bandwidth or timing.gb_per_sec
    if figures.column.ops[i] > 0 and not seen[peak.rate] and #peaks < MOST_PEAKS then
      table.insert(peaks, peak)
      seen[peak.rate] = true
    end
  end
  return { bandwidth = bandwidth, peaks = selection.sort_by(peaks, function(peak) return peak.rate end) }
end
