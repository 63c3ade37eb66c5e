-- Which rules of a stack apply to an op type.

---One rule in the chain that is asked for an op's work, top first.
---@class opcost.runtime.Link
---@field layer integer where it runs: `ctx:base` goes on below this
---@field rank integer the layer that gets the credit; for a weight, the one that gave it
---@field where? string
---@field fn? function
---@field families? table<string, opcost.runtime.Rule[]>

---@class opcost.runtime.Resolved: opcost.runtime.OpType
---@field shape? opcost.runtime.Rule
---@field constraint? opcost.runtime.Rule
---@field own_cost? opcost.runtime.Rule the topmost rule or weight that names the op
---@field links opcost.runtime.Link[]
---@field annotations opcost.runtime.Rule[]
---@field fusions opcost.runtime.Rule[]
---@field longest_fusion integer
---@field weights? table<string, number|false> those of other ops that its rules have read

local resolve = {}

---@param op opcost.Op
---@param weight number
---@return opcost.Work
local function plain_per_element(op, weight)
  local out = op.outputs[1]
  return { ops = (weight + 0.0) * (out and out.elements or 0) }
end

---@param weight opcost.runtime.Rule
---@param rank integer
---@param layer integer
---@param per_element function
---@return opcost.runtime.Link
local function weighted(weight, rank, layer, per_element, computes)
  local value = weight.weight
  local function rule(op, ctx) return per_element(op, value, ctx, computes) end
  return { layer = layer, rank = rank, where = weight.where, fn = rule }
end

local function function_of(stack, op)
  for i = #stack.layers, stack.floor, -1 do
    local rule = stack.layers[i]:find("cost", op)
    if rule and rule.computes then return rule.computes end
  end
end

---A weight hides the cost rules below it, and runs where the nearest `per_element` rule is.
---@param stack opcost.runtime.Stack
---@param op opcost.runtime.Resolved
local function link_costs(stack, op)
  local links, weight, weight_rank = op.links, nil, 0
  for i = #stack.layers, stack.floor, -1 do
    local layer = stack.layers[i]
    local own = not weight and layer:find("cost", op) or nil
    op.own_cost = op.own_cost or own
    if own and own.defaults then op.record_defaults = op.record_defaults or own.defaults end
    if own and own.weight then
      weight, weight_rank = own, i
    elseif own then
      links[#links + 1] = { layer = i, rank = i, where = own.where, fn = own.fn }
    end
    if weight and (layer.per_element or i == stack.floor) then
      local per_element = layer.per_element and layer.per_element.fn or plain_per_element
      links[#links + 1] = weighted(weight, weight_rank, i, per_element, function_of(stack, op))
      weight = nil
    end
    local any = layer:find_wildcard("cost", op)
    if any then links[#links + 1] = { layer = i, rank = i, where = any.where, fn = any.fn } end
    if next(layer.rules.family) then links[#links + 1] = { layer = i, rank = i, families = layer.rules.family } end
  end
end

---@param stack opcost.runtime.Stack
---@param dialect string
---@param domain string
---@param name string
---@param opset integer
---@return opcost.runtime.Resolved
function resolve.op_type(stack, dialect, domain, name, opset)
  local op = { dialect = dialect, domain = domain, opset = opset, key = domain == "" and name or domain .. ":" .. name }
  op.links, op.annotations, op.fusions, op.longest_fusion = {}, {}, {}, 0
  for i = #stack.layers, 1, -1 do
    local layer = stack.layers[i]
    op.shape = op.shape or layer:find("shape", op) or layer:find_wildcard("shape", op)
    op.constraint = op.constraint or layer:find("constrain", op) or layer:find_wildcard("constrain", op)
    if i >= stack.floor then
      local annotation = layer:find("annotate", op) or layer:find_wildcard("annotate", op)
      if annotation then table.insert(op.annotations, 1, annotation) end
      for _, fusion in ipairs(layer.chains) do
        if (fusion.chain[1][op.key] or fusion.chain[1]["*"]) and require("opcost.runtime.scopes").holds(fusion.scope, op) then
        op.fusions[#op.fusions + 1], op.longest_fusion = fusion, math.max(op.longest_fusion, #fusion.chain)
        end
      end
    end
  end
  link_costs(stack, op)
  return op
end

---The topmost elementwise weight of an op, in the dialect of another.
---@param stack opcost.runtime.Stack
---@param key string
---@param beside opcost.runtime.OpType
---@return number?
function resolve.weight(stack, key, beside)
  local op = { key = key, dialect = beside.dialect, domain = beside.domain, opset = beside.opset }
  for i = #stack.layers, stack.floor, -1 do
    local rule = stack.layers[i]:find("cost", op)
    if rule and rule.weight then return rule.weight end
  end
end

return resolve
