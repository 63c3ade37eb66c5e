-- The trips of a loop whose shapes change, as a short list of states that each stand for some of the trips.
local tensors = require("shapes.tensors")

local progress = {}

local MAX_EXACT_TRIPS = 64 -- a loop this short is followed to its end
local MAX_FOLLOWED_TRIPS = 256 -- of a longer loop, between its steady stretches
local PANELS = 4 -- into which a steady stretch is cut, to be sampled one by one
local MIN_PANEL, MAX_PANEL = 15, (1 << 30) - 1 -- trips; both odd. The square of half a panel must fit in 63 bits

local SAMPLED = "the shapes change from trip to trip, and some of the trips stand for the others"
local UNFOLLOWED = "the shapes change from trip to trip, and could not be followed to the end"

---The least count in (low, limit] at which `holds` does not: by doubling, then halving.
---@param holds fun(trips: integer): boolean?
---@param low integer at which it holds
---@param limit integer
---@return integer
function progress.first_failure(holds, low, limit)
  local high = low
  repeat
    low = high
    high = math.min(2 * high, limit)
  until high == limit or not holds(high)
  while high - low > 1 do
    local middle = (low + high) // 2
    if holds(middle) then
      low = middle
    else
      high = middle
    end
  end
  return high
end

---What a number is that many trips after `c`, if it went from `a` to `b` to `c` in equal steps.
---@param a any
---@param b any
---@param c any
---@param trips integer
---@return number?
local function continued(a, b, c, trips)
  if not (math.type(a) and math.type(b) and math.type(c)) or b - a ~= c - b then return nil end
  return c + trips * (c - b)
end

---The same for a tensor. What did not change in equal steps becomes unknown.
---@param a opcost.TensorSpec
---@param b opcost.TensorSpec
---@param c opcost.TensorSpec
---@param trips integer
---@return opcost.TensorSpec
local function continued_tensor(a, b, c, trips)
  local result = tensors.relax_all { a, b, c }
  for i in ipairs(result.shape or {}) do
    local is_known = math.min(a.shape[i], b.shape[i], c.shape[i]) >= 0
    if is_known then result.shape[i] = math.max(continued(a.shape[i], b.shape[i], c.shape[i], trips) or -1, -1) end
  end
  if a.value and b.value and c.value and #a.value == #c.value and #b.value == #c.value then
    local common = result.value or {}
    result.value = {}
    for i in ipairs(c.value) do
      result.value[i] = continued(a.value[i], b.value[i], c.value[i], trips) or common[i] or { dim = -1 }
    end
  end
  if result.assumed then
    result.assumed = continued_tensor(tensors.assumed(a), tensors.assumed(b), tensors.assumed(c), trips)
  end
  return result
end

---Whether all that `expected` says of each tensor is true of the state.
---@param state shapes.State
---@param expected shapes.State
---@return boolean
local function agrees(state, expected)
  for i, tensor in ipairs(expected) do
    if not tensors.same(tensors.relax(tensor, state[i]), tensors.relax(tensor, tensor)) then return false end
  end
  return true
end

---How many of the coming trips go on as the last three states did, and the state before each of them.
---@param loop shapes.Loop
---@param digest fun(state: shapes.State): integer?
---@param recent shapes.State[] three or more, the last of which the next trip starts in
---@param limit integer
---@return integer trips
---@return fun(trips: integer): shapes.State
local function steady_stretch(loop, digest, recent, limit)
  local a, b, c = table.unpack(recent, #recent - 2)
  local function after(trips)
    local state = {}
    for i in ipairs(loop.initial) do
      state[i] = continued_tensor(tensors.plain(a[i]), tensors.plain(b[i]), tensors.plain(c[i]), trips)
    end
    return state
  end
  local function reaches(trips)
    local before = after(trips - 1)
    return digest(before) ~= nil and agrees(loop.step(before), after(trips))
  end
  if digest(after(0)) ~= digest(c) or not reaches(1) then return 0, after end
  if reaches(limit) then return limit, after end
  return progress.first_failure(reaches, 1, limit) - 1, after
end

---Simpson's rule with whole weights: how many trips each sample stands for, by its distance from the middle trip.
---The samples have the mean and the variance of all the trips, so a cubic in the trip's number sums exactly.
---@param half integer the trips on each side of the middle one
---@return table<integer, integer>
local function sample_weights(half)
  -- The squares of the distances on one side add up to half (half + 1) (2 half + 1) / 6.
  local weights = { [half] = (2 * half + 3) // 6 }
  local missing = (half * half * ((2 * half + 3) % 6) + half) // 6
  local used = weights[half]
  while missing > 0 do
    local distance = math.floor(math.sqrt(missing))
    if distance * distance > missing then distance = distance - 1 end
    weights[distance] = (weights[distance] or 0) + 1
    missing = missing - distance * distance
    used = used + 1
  end
  weights[0] = 2 * (half - used) + 1
  return weights
end

---@param panel integer an odd number of trips
---@return { offset: integer, times: integer }[] # for PANELS such panels, in order
local function samples_of(panel)
  local samples, half = {}, panel // 2
  for distance, times in pairs(sample_weights(half)) do
    for middle = half, PANELS * panel, panel do
      samples[#samples + 1] = { offset = middle + distance, times = times }
      if distance > 0 then samples[#samples + 1] = { offset = middle - distance, times = times } end
    end
  end
  table.sort(samples, function(x, y) return x.offset < y.offset end)
  return samples
end

---Trips that do the same work, or that one of them stands for.
---@class shapes.TripGroup
---@field state shapes.State before the trip
---@field trip integer its number, from 1
---@field times integer
---@field guess string?

---@param a shapes.State
---@param b shapes.State
---@return shapes.State
local function either(a, b)
  local state = {}
  for i = 1, math.min(#a, #b) do
    state[i] = tensors.relax(a[i], b[i])
  end
  return state
end

---Trips join a group only if one state fits them all. Equal shapes are not enough, since a cost may read a counter.
---@param digest fun(state: shapes.State): integer?
---@return shapes.TripGroup[] groups
---@return fun(group: shapes.TripGroup) add
local function new_groups(digest)
  local groups, by_digest = {}, {}
  local function add(group)
    local key = digest(group.state) or group
    local earlier = by_digest[key]
    local common = earlier and either(earlier.state, group.state)
    if common and digest(common) == key then
      earlier.state = common
      earlier.times = earlier.times + group.times
      earlier.guess = earlier.guess or group.guess
    else
      by_digest[key] = group
      groups[#groups + 1] = group
    end
  end
  return groups, add
end

---The loop's trips in groups, of which there are never many. The last trip is followed, so a peak there is seen.
---@param loop shapes.Loop
---@param digest fun(state: shapes.State): integer? equal for trips that do the same work; nil if the state does not fit
---@param settled shapes.State
---@param trips integer
---@return shapes.TripGroup[]
---@return shapes.State? final nil if the loop could not be followed to its end
function progress.follow(loop, digest, settled, trips)
  local groups, add = new_groups(digest)
  local state, recent = loop.initial, { loop.initial }
  local done, followed = 0, 0
  while done < trips do
    if followed == MAX_FOLLOWED_TRIPS or not digest(state) then
      add { state = settled, trip = done + 1, times = trips - done, guess = UNFOLLOWED }
      return groups, nil
    end
    local room = trips - done - 1
    local panel, after = 0, nil
    if trips > MAX_EXACT_TRIPS and #recent >= 3 and room >= PANELS * MIN_PANEL then
      local steady
      steady, after = steady_stretch(loop, digest, recent, math.min(room, PANELS * MAX_PANEL))
      panel = (steady // PANELS - 1) | 1
    end
    if after and panel >= MIN_PANEL then
      for _, sample in ipairs(samples_of(panel)) do
        add { state = after(sample.offset), trip = done + sample.offset + 1, times = sample.times, guess = SAMPLED }
      end
      done = done + PANELS * panel
      state, recent = after(PANELS * panel), {}
    else
      add { state = state, trip = done + 1, times = 1 }
      done = done + 1
      followed = followed + 1
      state = loop.step(state)
    end
    recent[#recent + 1] = state
  end
  return groups, state
end

return progress
