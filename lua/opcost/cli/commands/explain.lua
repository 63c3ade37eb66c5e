-- opcost explain: why one node costs what it does.
local Figures = require("opcost.report.nodes.figures")
local Page = require("opcost.report.page")
local explanation_page = require("opcost.report.explain")
local json = require("opcost.json")
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local suggest = require("opcost.suggest")

---@param report opcost.Report
---@param wanted string
---@return integer? the node with an output of that name
local function producer_of(report, wanted)
  for i, node in report:nodes() do
    for _, tensor in ipairs(node.outputs) do
      if tensor.name == wanted then return i end
    end
  end
  return nil
end

---@param scope string
---@param outer string
---@return boolean # whether it is `outer` or a part of that
local function is_within(scope, outer)
  local start = scope:sub(1, #outer + 1)
  return start == outer or start == outer .. "." or start == outer .. "/"
end

---@param report opcost.Report
---@param wanted string
---@return integer? the most expensive node within that scope
local function most_expensive_in(report, wanted)
  local figures = Figures.of(report)
  local spent, best = figures.column.spent, nil
  for i = 1, figures.count do
    local scope = figures.column.scope[i] or ""
    if is_within(scope, wanted) and (not best or spent[i] > spent[best]) then best = i end
  end
  return best
end

---@param report opcost.Report
---@param wanted string a node's name, an output's name, a scope, or "#" and a place in the schedule
---@param path string the model's
---@return integer
local function find_node(report, wanted, path)
  local names = report:column("name")
  local _, named = lists.find(names, function(name) return name == wanted end)
  if named then return named end
  local place = options.size(wanted:match("^#(%d+)$") or "")
  if place and names[place] then return place end
  local found = producer_of(report, wanted) or most_expensive_in(report, wanted)
  if found then return found end
  local hint = suggest(wanted, names)
  if hint == "" then hint = "; 'opcost estimate -v' lists them" end
  error(("%s: no node '%s'%s"):format(path, wanted, hint), 0)
end

---@param report opcost.Report
---@param node opcost.Node
---@return opcost.FusedNode[]? # the nodes that run as one kernel with it, in order; nil if it runs alone
local function fused_region(report, node)
  local leader = node.fused_into or node.name
  local names, ops, fused_into = report:column("name"), report:column("op"), report:column("fused_into")
  local region, is_fused = {}, false
  for i, name in ipairs(names) do
    if (fused_into[i] or name) == leader then table.insert(region, { name = name, op = ops[i] }) end
    if fused_into[i] == leader then is_fused = true end
  end
  if not is_fused then return nil end
  return region
end

---@param report opcost.Report
---@param wanted string
---@param path string the model's
---@return opcost.Result
local function explain(report, wanted, path)
  local index = find_node(report, wanted, path)
  local explanation = report:explain(index) --[[@as table]]
  explanation.node = report:node(index)
  explanation.record = report:record(index)
  explanation.region = fused_region(report, explanation.node)
  local function write(out, format)
    if format == "json" then return out.write(json.encode(explanation), "\n") end
    explanation_page(Page.new(out), explanation, report:summary())
  end
  return { write = write }
end

---@type opcost.Command
return {
  explain = explain,
  usage = "MODEL NODE [options]",
  examples = { "opcost explain resnet50.onnx layer1.0.conv2 --dim batch=8", "opcost explain kernels.jsonl '#3'" },

  define = function(parser)
    parser:argument("model", "A model, or a file of ops.")
    parser:argument("node", "A node's name, the name of one of its outputs, a scope, or #N for the Nth node.")
    options.add_engine(parser)
    options.add_model(parser)
    options.add_measured(parser)
    options.add_output(parser, { "table", "json" })
  end,

  run = function(args)
    local engine = options.new_engine(args)
    local report = models.open(engine, args.model, args):estimate()
    return explain(report, args.node, args.model)
  end,
}
