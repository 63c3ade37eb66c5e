-- Hands the scheduled kernels to the cost rules: each is a group of nodes, whose leader has the hint `kernels`.
local expression = require("rewrites.inductor.expression")

---Reads of one buffer add up, to at most its size.
---@param kernel inductor.Kernel
---@param reads inductor.Read[]
---@return number bytes, number loads for each element
local function traffic_in(kernel, reads)
  local bytes, loads, so_far = 0, 0, {}
  for _, read in ipairs(reads) do
    local buffer = read.buffer
    if buffer.kernel ~= kernel then
      local before = so_far[buffer] or 0
      so_far[buffer] = math.min(before + read.bytes, buffer.bytes)
      bytes = bytes + so_far[buffer] - before
      loads = loads + read.loads
    end
  end
  return bytes, loads
end

---@param kernel inductor.Kernel
---@param whole inductor.Expression all its loops
---@return { fields: cuda.Generated } # as an attribute holds a table
local function hint_of(kernel, whole)
  local hint = { elements = kernel.elements, rows = kernel.rows, strided = kernel.strided, weight = 0, written = 0 }
  hint.read, hint.loads = traffic_in(kernel, whole.reads)
  for _, step in ipairs(whole.steps) do hint.weight = hint.weight + step.weight end
  for _, buffer in ipairs(kernel.results) do
    if buffer.written then hint.written = hint.written + buffer.bytes end
  end
  return { fields = hint }
end

---The op with the most work, and of equals the last. A report shows the time on it.
---@param steps inductor.Step[]
---@return opcost.GraphNode? # nil if there are only views
local function leader_of(steps)
  local leader, most = nil, 0
  for _, step in ipairs(steps) do
    local op = step.op
    local elements = op.node.outputs[1].elements
    if op.form == "reduction" then elements = elements * op.geometry.reduced end
    local work = (1 + step.weight) * elements
    if op.form ~= "view" and work >= most then leader, most = op.node, work end
  end
  return leader
end

---@param steps inductor.Step[]
---@param taken table<inductor.Op, any>
---@return inductor.Step[]
local function not_taken(steps, taken)
  local left = {}
  for _, step in ipairs(steps) do
    if not taken[step.op] then table.insert(left, step) end
  end
  return left
end

---An op that several kernels compute belongs to the first. A kernel that is left with no op, such as the first pass of
---a normalisation, joins the group of the op that it was made for.
---@param graph opcost.EditableGraph
---@param kernels inductor.Kernel[]
return function(graph, kernels)
  local groups, group_of, leaderless = {}, {}, {}
  for _, kernel in ipairs(kernels) do
    local whole = expression.combine(kernel.parts)
    local steps = not_taken(whole.steps, group_of)
    local hint = hint_of(kernel, whole)
    local group = { leader = leader_of(steps), nodes = {}, kernels = { hint } }
    if group.leader then
      for i, step in ipairs(steps) do
        group.nodes[i] = step.op.node
        group_of[step.op] = group
      end
      table.insert(groups, group)
    else
      table.insert(leaderless, { op = kernel.origin, hint = hint })
    end
  end
  for _, kernel in ipairs(leaderless) do table.insert(group_of[kernel.op].kernels, kernel.hint) end
  for _, group in ipairs(groups) do
    graph:group(group.leader, group.nodes)
    graph:hint(group.leader, { kernels = group.kernels })
  end
end
