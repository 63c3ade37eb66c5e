-- Hands the scheduled kernels to the cost rules: each is a group of nodes, whose leader has the hint `kernels`.
local expression = require("runtimes.compiled.plan.expression")

---Reads of one buffer add up, to at most its size.
---@param kernel compiled.Kernel
---@param reads compiled.Read[]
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

---@param kernel compiled.Kernel
---@param whole compiled.Expression all its loops
---@return { fields: cuda.Generated } # as an attribute holds a table
local function describe(kernel, whole)
  local hint = { elements = kernel.elements, rows = kernel.rows, strided = kernel.strided, weight = 0, written = 0 }
  hint.read, hint.loads = traffic_in(kernel, whole.reads)
  for _, step in ipairs(whole.steps) do hint.weight = hint.weight + step.weight end
  for _, buffer in ipairs(kernel.results) do
    if buffer.written then hint.written = hint.written + buffer.bytes end
  end
  return { fields = hint }
end

---The step with the most work, and of equals the last. A report shows the time on it.
---@param steps compiled.Step[]
---@return opcost.GraphNode
local function leader_of(steps)
  local leader, most = steps[1].op.node, 0
  for _, step in ipairs(steps) do
    local op = step.op
    local elements = op.node.outputs[1].elements
    if op.form == "reduction" then elements = elements * op.geometry.reduced end
    local work = op.form == "view" and 0 or (1 + step.weight) * elements
    if work >= most then leader, most = op.node, work end
  end
  return leader
end

---An op that several kernels compute belongs to the first. A kernel that is left with no op, such as the first pass of
---a normalisation, joins the group of the op that it was made for.
---@param graph opcost.EditableGraph
---@param kernels compiled.Kernel[]
return function(graph, kernels)
  local groups, group_of, homeless = {}, {}, {}
  for _, kernel in ipairs(kernels) do
    local whole = expression.combine(kernel.parts)
    local group = { steps = {}, nodes = {}, kernels = { describe(kernel, whole) } }
    for _, step in ipairs(whole.steps) do
      if not group_of[step.op] then
        group_of[step.op] = group
        table.insert(group.steps, step)
        table.insert(group.nodes, step.op.node)
      end
    end
    if group.nodes[1] then
      table.insert(groups, group)
    else
      table.insert(homeless, { op = kernel.origin, hint = group.kernels[1] })
    end
  end
  for _, kernel in ipairs(homeless) do table.insert(group_of[kernel.op].kernels, kernel.hint) end
  for _, group in ipairs(groups) do
    local leader = leader_of(group.steps)
    graph:group(leader, group.nodes)
    graph:hint(leader, { kernels = group.kernels })
  end
end
