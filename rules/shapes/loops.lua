-- What a loop's carried tensors are on every trip, and how many trips there are.
local dims = require("shapes.dims")
local tensors = require("shapes.tensors")

local loops = {}

---@alias shapes.State shapes.Tensor[] the carried tensors

---@class shapes.Loop
---@field initial shapes.State
---@field step fun(state: shapes.State): shapes.State the state after one more trip
---@field test fun(state: shapes.State): boolean? whether a trip follows that state; nil if it is not known

local MAX_ROUNDS = 32 -- of relaxing; each must lose some knowledge, and real loops need two or three
local SAMPLE_TRIPS = 3 -- followed one by one before a counter is taken to be linear
local MAX_FOLLOWED_TRIPS = 256 -- where no counter decides; each infers the whole body
local MAX_TRIPS = 1 << 40

---A state that describes the carried tensors before every trip, and after the last.
---@param initial shapes.State
---@param step fun(state: shapes.State): shapes.State
---@return opcost.TensorSpec[]
function loops.settle(initial, step)
  local state = {}
  for i, tensor in ipairs(initial) do
    state[i] = tensors.plain(tensor)
  end
  for _ = 1, MAX_ROUNDS do
    local after = step(state)
    local changed = false
    for i, before in ipairs(state) do
      state[i] = tensors.relax(before, after[i])
      changed = changed or not tensors.same(before, state[i])
    end
    if not changed then return state end
  end
  -- It has not settled, so only the dtypes are certain.
  for i, tensor in ipairs(state) do
    state[i] = { dtype = tensor.dtype }
  end
  return state
end

---@class shapes.Counter
---@field index integer in the state
---@field start number
---@field stride number

---The carried scalar as a counter, if it changed by the same amount from each of the states to the next.
---@param states shapes.State[]
---@param index integer
---@return shapes.Counter?
local function as_counter(states, index)
  local start = tensors.number(states[1][index])
  local second = tensors.number(states[2][index])
  if not (start and second) or second == start then return nil end
  local stride = second - start
  for trips = 2, #states - 1 do
    if tensors.number(states[trips + 1][index]) ~= start + trips * stride then return nil end
  end
  return { index = index, start = start, stride = stride }
end

---@param states shapes.State[]
---@return shapes.Counter[]
local function find_counters(states)
  local counters = {}
  for index in ipairs(states[1]) do
    counters[#counters + 1] = as_counter(states, index)
  end
  return counters
end

---The settled state, with the counters as they are after that many trips.
---@param settled opcost.TensorSpec[]
---@param counters shapes.Counter[]
---@param trips integer
---@return opcost.TensorSpec[]
local function state_after(settled, counters, trips)
  local state = table.move(settled, 1, #settled, 1, {})
  for _, counter in ipairs(counters) do
    local tensor = settled[counter.index]
    local number = counter.start + trips * counter.stride
    state[counter.index] = { dtype = tensor.dtype, shape = tensor.shape, value = { number }, holds = tensor.holds }
  end
  return state
end

---The least count in (low, limit] at which `goes_on` does not hold: by doubling, then halving.
---@param goes_on fun(trips: integer): boolean?
---@param low integer at which it holds
---@param limit integer
---@return integer
local function first_stop(goes_on, low, limit)
  local high = low
  repeat
    low = high
    high = math.min(2 * high, limit)
  until high == limit or not goes_on(high)
  while high - low > 1 do
    local middle = (low + high) // 2
    if goes_on(middle) then
      low = middle
    else
      high = middle
    end
  end
  return high
end

---Extrapolates the counters to where the condition fails. It is taken to stay failed from there on.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@param counters shapes.Counter[]
---@param limit integer?
---@return integer?
local function search(loop, settled, counters, limit)
  local function goes_on(trips) return loop.test(state_after(settled, counters, trips)) end
  if #counters == 0 or not goes_on(SAMPLE_TRIPS) then return nil end
  local trips = first_stop(goes_on, SAMPLE_TRIPS, math.min(limit or MAX_TRIPS, MAX_TRIPS))
  if trips ~= limit and goes_on(trips) ~= false then return nil end
  -- The counters must still be advancing as they began.
  local last = loop.step(state_after(settled, counters, trips - 1))
  for _, counter in ipairs(counters) do
    if tensors.number(last[counter.index]) ~= counter.start + trips * counter.stride then return nil end
  end
  return trips
end

---How many trips the loop makes; nil if data decides.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[] from `loops.settle`
---@param limit integer? the most trips allowed
---@return integer?
function loops.count(loop, settled, limit)
  if loop.test(settled) then return limit end
  local state = loop.initial
  local states = {}
  for trips = 0, MAX_FOLLOWED_TRIPS do
    if trips == limit then return trips end
    local goes_on = loop.test(state)
    if goes_on == nil then return nil end
    if not goes_on then return trips end
    states[trips + 1] = state
    if trips == SAMPLE_TRIPS then
      local found = search(loop, settled, find_counters(states), limit)
      -- A search can step over a test for equality, so a loop that may be short is still followed.
      if found and (found ~= limit or found > MAX_FOLLOWED_TRIPS) then return found end
    end
    state = loop.step(state)
  end
end

---The counters of a loop that makes SAMPLE_TRIPS trips or more.
---@param loop shapes.Loop
---@return shapes.Counter[]
local function sample_counters(loop)
  local states = { loop.initial }
  for trip = 1, SAMPLE_TRIPS do
    states[trip + 1] = loop.step(states[trip])
  end
  return find_counters(states)
end

---The most trips that the counters allow a loop that data may stop sooner; nil if they set no limit.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@return integer?
local function bound(loop, settled)
  local function may_go_on(state) return loop.test(state) ~= false end
  local state = loop.initial
  for trips = 0, SAMPLE_TRIPS do
    if not may_go_on(state) then return trips end
    if trips < SAMPLE_TRIPS then state = loop.step(state) end
  end
  return search({ initial = loop.initial, step = loop.step, test = may_go_on }, settled, sample_counters(loop))
end

---How many trips to count, and the reason if that is a guess.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@return integer, string?
function loops.estimate(loop, settled)
  local trips = loops.count(loop, settled)
  if trips then return trips end
  trips = bound(loop, settled)
  if trips then return trips, "data may end the loop early, and it counts as running to its limit" end
  return 1, "the trip count is unknown, so one trip counts"
end

---The state after that many trips: the settled one, with the values of the counters.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@param trips integer
---@return shapes.State
function loops.final(loop, settled, trips)
  local state = loop.initial
  if trips > SAMPLE_TRIPS then return loop.step(state_after(settled, sample_counters(loop), trips - 1)) end
  for _ = 1, trips do
    state = loop.step(state)
  end
  return state
end

---@param tensor shapes.Tensor
---@return boolean
local function is_sized(tensor)
  if tensor.holds then return tensors.number(tensor) ~= nil and is_sized(tensors.relax_all(tensor.holds)) end
  return dims.product(tensor.shape) >= 0
end

---The state after the last trip. Where `rough`, which fits any trip, lacks a size, a short loop is followed for it.
---@param rough shapes.State
---@param initial shapes.State
---@param step fun(state: shapes.State): shapes.State
---@param trips integer a dim
---@return shapes.State
function loops.refine(rough, initial, step, trips)
  local sized = true
  for _, tensor in ipairs(rough) do
    sized = sized and is_sized(tensor)
  end
  if sized or trips < 1 or trips > MAX_FOLLOWED_TRIPS then return rough end
  local state = initial
  for _ = 1, trips do
    state = step(state)
  end
  return state
end

return loops
