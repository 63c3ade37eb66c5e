-- Runs a stack's rules: the functions that the engine calls for each op, and the `ctx` that the rules get.
local native = require("opcost.runtime.native")
local resolve = require("opcost.runtime.resolve")
local tables = require("opcost.runtime.tables")

local next, type, setmetatable, type_of = next, type, setmetatable, native.type_of

local NO_RULE = "no cost rule"
local WORK_DEFAULTS = { __index = { macs = 0, ops = 0, compute_efficiency = 1, memory_efficiency = 1 } }

---A rule may return the same table every time, so the layer above gets a copy.
---@param work opcost.Work
---@return opcost.Work
local function fresh(work)
  local copy = {}
  for field, value in next, work do
    copy[field] = type(value) == "table" and field ~= "geometry" and tables.merge({}, value) or value
  end
  if copy.kernels then copy.kernels = tables.copy(copy.kernels) end
  return setmetatable(copy, WORK_DEFAULTS)
end

---A copy that outlives the call: tensors become their descriptions.
---@param work table
---@return table
local function plain(work)
  return tables.copy(work, function(value)
    return (type(value) == "userdata" or type(value) == "function") and tostring(value) or value
  end)
end

---@class opcost.runtime.Evaluator
---@field defaults table<integer, table> by op type: the metatable that gives attribute defaults

---@param stack opcost.runtime.Stack
---@param params table<string, number> read-only, and notes what is read
---@param device fun(): opcost.Device
---@return opcost.runtime.Evaluator
return function(stack, params, device)
  ---@class opcost.runtime.Evaluator
  local evaluator = { defaults = {} }
  local types, type_index = {}, {} ---@type opcost.runtime.Resolved[], table<string, integer>
  local ctx ---@type opcost.Context

  -- The state of the call in progress.
  local current ---@type opcost.runtime.Resolved
  local layer, running = 0, nil ---@type integer, string?
  local credit, credit_rank = nil, 0 ---@type string?, integer
  local trace ---@type table[]?

  ---The work that the layers below `above` give.
  ---@param op opcost.Op
  ---@param links opcost.runtime.Link[]
  ---@param above integer
  ---@return opcost.Work
  local function run(op, links, above)
    for i = 1, #links do
      local link = links[i]
      if link.layer < above then
        local where = link.where
        local work
        if link.families then
          work = run(op, links, link.layer)
          local rules = link.families[work.family] or link.families["*"]
          if not rules then return work end
          where, work = rules[1].where, fresh(work)
          layer, running = link.layer, where
          work = rules[1].fn(op, work, ctx) or work
        else
          layer, running = link.layer, where
          work = link.fn(op, ctx)
        end
        if work ~= nil then
          if type(work) ~= "table" then error("a cost rule returns a table of work, not a " .. type(work), 0) end
          if link.rank >= credit_rank then credit, credit_rank = where, link.rank end
          if trace then trace[#trace + 1] = { rule = where, work = plain(work) } end
          return work
        end
      end
    end
    return native.enters(op) and { read = 0, written = 0 } or { inaccurate = NO_RULE }
  end

  ---@param op opcost.Op
  ---@param above number
  ---@return opcost.Work
  local function ask(op, above)
    if op == nil then error("ctx:base and ctx:cost take the op, and are called with a colon", 0) end
    local own_layer, own_rule = layer, running
    local work = fresh(run(op, types[type_of(op)].links, above))
    layer, running = own_layer, own_rule
    return work
  end

  ---@param ask_engine function
  ---@return function
  local function nested(ask_engine)
    return function(_, ...)
      local own_type, own_rule = current, running
      local results = ask_engine(...)
      current, running = own_type, own_rule
      return results
    end
  end

  local weights = setmetatable({}, {
    __newindex = tables.refuse_write,
    __index = function(_, key)
      local known = current.weights --[[@as table]]
      if known[key] == nil then known[key] = resolve.weight(stack, key, current) or false end
      return known[key] or nil
    end,
  })

  local members = setmetatable({
    params = params,
    weights = weights,
    base = function(_, op) return ask(op, layer) end,
    cost = function(_, op) return ask(op, math.huge) end,
    infer = nested(native.infer),
    try = nested(native.try),
    enter = nested(native.enter),
    time = function(_, kernel) return native.time(kernel) end,
    evicted = function(_, bytes) return native.evicted(bytes) end,
    equate = function(_, a, b) return native.equate(a, b) end,
  }, {
    __index = function(known, key)
      if key == "device" then return device() end
      if key == "func" then return native.func() end
      local names = { "device", "func" }
      for name in next, known do
        names[#names + 1] = name
      end
      error(("ctx has no '%s'%s"):format(key, native.suggest(tostring(key), names)), 2)
    end,
  })
  ctx = setmetatable({}, { __index = members, __newindex = tables.refuse_write })

  ---@param dialect string
  ---@param domain string
  ---@param name string
  ---@param opset integer
  ---@return integer index
  ---@return string? shape where its shape rule is
  ---@return string? cost where the rule that names it is
  ---@return boolean annotated
  ---@return integer longest_fusion
  function evaluator.resolve(dialect, domain, name, opset)
    local key = ("%s %d %s:%s"):format(dialect, opset, domain, name)
    local index = type_index[key]
    if not index then
      running = nil
      local op = resolve.op_type(stack, dialect, domain, name, opset)
      local defaults = op.shape and op.shape.scope.defaults
      index, op.weights = #types + 1, {}
      types[index], type_index[key], evaluator.defaults[index] = op, index, defaults and { __index = defaults }
      evaluator.defaults[-index] = op.record_defaults and { __index = op.record_defaults }
    end
    local op = types[index]
    return index, op.shape and op.shape.where, op.own_cost and op.own_cost.where, #op.annotations > 0, op.longest_fusion
  end

  ---@param index integer
  ---@param op opcost.Op
  ---@return string[]? names of the outputs
  ---@return any ... the outputs
  function evaluator.shape(index, op)
    current = types[index]
    local rule = current.shape --[[@as opcost.runtime.Rule]]
    local names, constraint = rule.scope.outputs, current.constraint
    if constraint then
      running = constraint.where
      constraint.fn(op, ctx)
    end
    running = rule.where
    if type(names) == "function" then names = names(op) end
    return names, rule.fn(op, ctx)
  end

  ---@param index integer
  ---@param op opcost.Op
  ---@param steps? table[] gets each rule that takes part
  ---@return opcost.Work
  ---@return string? rule
  ---@return boolean unruled
  function evaluator.cost(index, op, steps)
    current, credit, credit_rank, trace = types[index], nil, 0, steps
    local work = run(op, current.links, math.huge)
    running, trace = credit, nil
    return work, credit, work.inaccurate == NO_RULE
  end

  ---@param index integer
  ---@param op opcost.Op
  ---@param notes table<userdata, table<string, table>> by graph, then by rule
  ---@param graph userdata stands for the call or body that the op is in
  function evaluator.annotate(index, op, notes, graph)
    current, trace = types[index], nil
    local own = notes[graph] or {}
    notes[graph] = own
    for _, rule in ipairs(current.annotations) do
      running = rule.where
      own[rule.where] = own[rule.where] or {}
      rule.fn(op, ctx, own[rule.where])
    end
  end

  ---@param chain table<string, boolean>[]
  ---@param ops opcost.Op[]
  ---@return boolean
  local function matches(chain, ops)
    for i = 2, #chain do
      if not (ops[i] and (chain[i]["*"] or chain[i][types[type_of(ops[i])].key])) then return false end
    end
    return true
  end

  ---@param index integer
  ---@param ops opcost.Op[] the longest chain that could be fused
  ---@param steps? table[]
  ---@return integer length of the part that is fused, or 0
  ---@return (opcost.Work|boolean)?
  ---@return string? rule
  function evaluator.fuse(index, ops, steps)
    current, trace = types[index], nil
    for _, rule in ipairs(current.fusions) do
      if matches(rule.chain, ops) then
        layer, running = #stack.layers + 1, rule.where
        local work = not rule.fn or rule.fn(table.move(ops, 1, #rule.chain, 1, {}), ctx)
        if steps and type(work) == "table" then steps[#steps + 1] = { rule = rule.where, work = plain(work) } end
        if work then return #rule.chain, work, rule.where end
      end
    end
    return 0
  end

  ---@return string? # where the latest rule to run is
  function evaluator.running() return running end

  return evaluator
end
