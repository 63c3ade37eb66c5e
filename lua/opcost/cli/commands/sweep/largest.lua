-- sweep --largest: the largest size of a dim at which the model fits in memory and meets the deadline.
local axes = require("opcost.cli.commands.sweep.axes")

local largest = {}

local MOST = 1 << 30 -- where --dim lists no sizes, those from 1 to this may be chosen

---@class opcost.Search
---@field position integer of the dim's axis
---@field sizes? integer[] the sizes to choose from, rising; by default, every whole number
---@field deadline_ns? number

---@param point opcost.Point
---@param search opcost.Search
---@return boolean
local function is_within(point, search)
  if point.error or point.fits == false then return false end
  return point.totals.time_ns <= (search.deadline_ns or math.huge)
end

---@param search opcost.Search
---@return integer # the last size that may be chosen
function largest.most(search) return search.sizes and search.sizes[#search.sizes] or MOST end

---Doubles the size until it is too large, and then halves the gap. So time and memory are taken to grow with the size.
---@param search opcost.Search
---@param estimate fun(place: opcost.Place): opcost.Point
---@param place opcost.Place
---@return opcost.Point # the smallest size's, if not even that is within the limits
function largest.find(search, estimate, place)
  local function point_of(rank)
    local size = search.sizes and search.sizes[rank] or rank
    return estimate(axes.moved(place, search.position, size))
  end
  local best = point_of(1)
  if not is_within(best, search) then return best end
  if best.fits == nil and not search.deadline_ns then
    error(("--largest: the memory of %s is not known; give a --deadline"):format(best.device), 0)
  end
  local within = 1
  local beyond = (search.sizes and #search.sizes or MOST) + 1
  while beyond - within > 1 do
    local rank = math.min(2 * within, (within + beyond) // 2)
    local point = point_of(rank)
    if is_within(point, search) then
      within, best = rank, point
    else
      beyond = rank
    end
  end
  return best
end

return largest
