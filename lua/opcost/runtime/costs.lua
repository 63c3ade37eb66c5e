-- Runs an op's cost rules, from the top layer down.
local native = require("opcost.runtime.native")
local works = require("opcost.runtime.works")

local type, fresh = type, works.fresh

local costs = {}

costs.NO_RULE = "no cost rule"

---Takes note of the rule that gave some work.
---@param evaluator opcost.runtime.Evaluator
---@param link opcost.runtime.Link
---@param where string
---@param work any
---@return opcost.Work
local function accept(evaluator, link, where, work)
  if type(work) ~= "table" then error("a cost rule returns a table of work, not a " .. type(work), 0) end
  if link.rank >= evaluator.credit_rank then
    evaluator.credit = where
    evaluator.credit_rank = link.rank
  end
  if evaluator.trace then works.add_to_trace(evaluator.trace, where, work) end
  return work
end

---Lets a layer's family rule adjust the work of the layers below it.
---@param evaluator opcost.runtime.Evaluator
---@param op opcost.Op
---@param link opcost.runtime.Link
---@param below opcost.Work
---@return opcost.Work
local function adjust(evaluator, op, link, below)
  local rules = link.families[below.family] or link.families["*"]
  if not rules then return below end
  local rule = rules[1]
  local work = fresh(below)
  evaluator.layer = link.layer
  evaluator.running = rule.where
  return accept(evaluator, link, rule.where, rule.fn(op, work, evaluator.ctx) or work)
end

---The work that the layers below `above` give.
---@param evaluator opcost.runtime.Evaluator
---@param op opcost.Op
---@param links opcost.runtime.Link[]
---@param above number
---@return opcost.Work
local function run(evaluator, op, links, above)
  for i = 1, #links do
    local link = links[i]
    if link.layer < above then
      if link.families then return adjust(evaluator, op, link, run(evaluator, op, links, link.layer)) end
      evaluator.layer = link.layer
      evaluator.running = link.where
      local work = link.fn(op, evaluator.ctx)
      if work ~= nil then return accept(evaluator, link, link.where, work) end
    end
  end
  if native.enters(op) then return { read = 0, written = 0 } end
  return { inaccurate = costs.NO_RULE }
end
costs.run = run

---The same, asked for by a running rule, which then goes on.
---@param evaluator opcost.runtime.Evaluator
---@param op opcost.Op
---@param above number
---@return opcost.Work
function costs.ask(evaluator, op, above)
  if op == nil then error("ctx:base and ctx:cost take the op, and are called with a colon", 0) end
  local layer, running = evaluator.layer, evaluator.running
  local work = run(evaluator, op, evaluator.types[native.type_of(op)].links, above)
  evaluator.layer = layer
  evaluator.running = running
  return fresh(work)
end

return costs
