-- Loops of any dialect: what the carried tensors are on every trip, how many trips there are, and entering the body.
local dims = require("shapes.dims")
local progress = require("shapes.progress")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local loops = {}

---@alias shapes.State shapes.Tensor[] the carried tensors

---@class shapes.Loop
---@field initial shapes.State
---@field step fun(state: shapes.State): shapes.State the state after one more trip
---@field test? fun(state: shapes.State): boolean? whether a trip follows that state; nil if it is not known
---@field fits? fun(state: shapes.State): boolean for a `test` that is false where the body does not fit the state
---@field body? opcost.Graph this and the rest are for `loops.enter`
---@field condition? opcost.Graph one that runs before every trip and after the last
---@field arguments? fun(state: shapes.State): shapes.Tensor[] of those graphs; by default, the state
---@field first_carried? integer the place in the state of the first tensor that the op returns; by default, 1
---@field limit? integer the op's input whose value would settle a trip count that data decides
---@field first_trip? integer its number, if the op has entered the body for earlier trips already

local MAX_ROUNDS = 32 -- of relaxing; each must lose some knowledge, and real loops need two or three
local SAMPLE_TRIPS = 3 -- followed one by one before a counter is taken to be linear
local MAX_FOLLOWED_TRIPS = 256 -- where no counter decides; each infers the whole body
local FAR_TRIPS = 1 << 20 -- past any loop that is followed, and within any counter's dtype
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
  local state = shapes.sub(settled)
  for _, counter in ipairs(counters) do
    local tensor = settled[counter.index]
    local number = counter.start + trips * counter.stride
    state[counter.index] = { dtype = tensor.dtype, shape = tensor.shape, value = { number }, holds = tensor.holds }
  end
  return state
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
  local trips = progress.first_failure(goes_on, SAMPLE_TRIPS, math.min(limit or MAX_TRIPS, MAX_TRIPS))
  if trips ~= limit and goes_on(trips) ~= false then return nil end
  -- The counters must still be advancing as they began.
  local last = loop.step(state_after(settled, counters, trips - 1))
  for _, counter in ipairs(counters) do
    if tensors.number(last[counter.index]) ~= counter.start + trips * counter.stride then return nil end
  end
  return trips
end

---Whether the condition fails for counters far past any limit, as `i < n` does and `i ~= n` does not.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@param counters shapes.Counter[]
---@return boolean
local function has_threshold(loop, settled, counters)
  local far = state_after(settled, counters, FAR_TRIPS)
  if loop.fits and not loop.fits(far) then return false end
  return loop.test(far) == false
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
      local counters = find_counters(states)
      local found = search(loop, settled, counters, limit)
      -- A search can step over a test for equality, so a loop that may be short is still followed.
      local is_sure = found and (found ~= limit or found > MAX_FOLLOWED_TRIPS or has_threshold(loop, settled, counters))
      if is_sure then return found end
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
---@param limit integer? the most trips allowed
---@return integer?
function loops.bound(loop, settled, limit)
  local function may_go_on(state) return loop.test(state) ~= false end
  local state = loop.initial
  for trips = 0, SAMPLE_TRIPS do
    if trips == limit or not may_go_on(state) then return trips end
    if trips < SAMPLE_TRIPS then state = loop.step(state) end
  end
  local unstopped = { initial = loop.initial, step = loop.step, test = may_go_on }
  return search(unstopped, settled, sample_counters(loop), limit) or limit
end

loops.ENDS_EARLY = "data may end the loop early, and it counts as running to its limit"
loops.UNKNOWN_TRIPS = "the trip count is unknown, so one trip counts"

---How many trips to count, and the reason if that is a guess.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@return integer, string?
function loops.estimate(loop, settled)
  local trips = loops.count(loop, settled)
  if trips then return trips end
  trips = loops.bound(loop, settled)
  if trips then return trips, loops.ENDS_EARLY end
  return 1, loops.UNKNOWN_TRIPS
end

---The place of an unknown integer that would decide the condition, such as the length of a sequence.
---@param loop shapes.Loop
---@return integer?
function loops.unknown_limit(loop)
  if loop.test(loop.initial) ~= nil then return nil end
  for i, tensor in ipairs(loop.initial) do
    local is_integer = tensor.dtype == "int32" or tensor.dtype == "int64"
    if is_integer and tensor.shape and #tensor.shape == 0 and not tensors.number(tensor) then
      local state = shapes.sub(loop.initial)
      state[i] = { dtype = tensor.dtype, shape = {}, value = { 0 } }
      if loop.test(state) == false then return i end
    end
  end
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

---Whether `rough` lacks a size that the other state has.
---@param rough shapes.State
---@param state shapes.State
---@return boolean
local function has_lost_a_size(rough, state)
  for i, tensor in ipairs(rough) do
    if not is_sized(tensor) and state[i] and is_sized(state[i]) then return true end
  end
  return false
end

---The state after the last trip. Where `rough`, which fits any trip, lacks a size, a short loop is followed for it.
---@param rough shapes.State
---@param initial shapes.State
---@param step fun(state: shapes.State): shapes.State
---@param trips integer a dim
---@return shapes.State
function loops.refine(rough, initial, step, trips)
  if trips < 1 or trips > MAX_FOLLOWED_TRIPS then return rough end
  local state = step(initial)
  if not has_lost_a_size(rough, state) then return rough end
  for _ = 2, trips do
    state = step(state)
  end
  return state
end

---Whether a carried tensor starts as one known number that then changes, as a counter or a sequence's length does.
---@param loop shapes.Loop
---@param settled shapes.State
---@return boolean
local function carries_a_count(loop, settled)
  for i = loop.first_carried or 1, #loop.initial do
    if tensors.number(loop.initial[i]) and not tensors.number(settled[i]) then return true end
  end
  return false
end

---The state after the last trip of a loop whose trips all do the same work.
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@param trips integer
---@return shapes.State
local function steady_final(loop, settled, trips)
  if trips == 0 then return loop.initial end
  local rough = carries_a_count(loop, settled) and loops.final(loop, settled, trips) or loop.step(settled)
  return loops.refine(rough, loop.initial, loop.step, trips)
end

---@param loop shapes.Loop
---@param state shapes.State
---@return shapes.Tensor[]
local function arguments_of(loop, state)
  if loop.arguments then return loop.arguments(state) end
  return state
end

---Whether the graph's first run has shapes, or takes a branch, that its other runs may not.
---@param ctx opcost.Context
---@param loop shapes.Loop
---@param graph opcost.Graph
---@param settled shapes.State
---@return boolean
local function varies(ctx, loop, graph, settled)
  return ctx:digest(graph, arguments_of(loop, loop.initial)) ~= ctx:digest(graph, arguments_of(loop, settled))
end

---@param ctx opcost.Context
---@param loop shapes.Loop
---@param graph opcost.Graph
---@param groups shapes.TripGroup[]
---@param guess string? why the trip count is one
local function enter_groups(ctx, loop, graph, groups, guess)
  for _, group in ipairs(groups) do
    local how = { times = group.times, guess = guess or group.guess, open = guess ~= nil, limit = loop.limit }
    if #groups > 1 or loop.first_trip then how.trip = group.trip + (loop.first_trip or 1) - 1 end
    ctx:enter(graph, arguments_of(loop, group.state), how)
  end
end

---The trips in groups that do the same work, and the state after the last trip.
---@param ctx opcost.Context
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@param trips integer
---@param guess string?
---@return shapes.TripGroup[], shapes.State
local function group_trips(ctx, loop, settled, trips, guess)
  if trips > 0 and varies(ctx, loop, loop.body, settled) then
    local function digest(state) return ctx:digest(loop.body, arguments_of(loop, state)) end
    local groups, final = progress.follow(loop, digest, settled, trips)
    return groups, final or loop.step(settled)
  end
  local all_alike = { { state = settled, trip = 1, times = trips } }
  if guess then return all_alike, loop.step(settled) end
  return all_alike, steady_final(loop, settled, trips)
end

---The state after a loop that may stop on any trip: it fits them all, and assumes the sizes of the last.
---@param settled opcost.TensorSpec[]
---@param final shapes.State
---@return shapes.State
local function uncertain_final(settled, final)
  local state = shapes.sub(final)
  for i, tensor in ipairs(settled) do
    state[i] = is_sized(tensor) and tensor or tensors.assuming(tensor, final[i])
  end
  return state
end

---Makes the loop's graphs part of the estimate. Where the shapes change, each trip counts with its own.
---@param ctx opcost.Context
---@param loop shapes.Loop with a `body`
---@param settled opcost.TensorSpec[] from `loops.settle`
---@param trips integer
---@param guess string? why the trip count is a guess
---@return shapes.State # after the last trip
function loops.enter(ctx, loop, settled, trips, guess)
  local groups, final = group_trips(ctx, loop, settled, trips, guess)
  if loop.condition then
    local tests = { { state = settled, trip = 1, times = trips + 1 } }
    if #groups > 1 and varies(ctx, loop, loop.condition, settled) then
      tests = shapes.sub(groups)
      tests[#tests + 1] = { state = final, trip = trips + 1, times = 1 }
    end
    enter_groups(ctx, loop, loop.condition, tests, guess)
  end
  enter_groups(ctx, loop, loop.body, groups, guess)
  if guess then return uncertain_final(settled, final) end
  return final
end

return loops
