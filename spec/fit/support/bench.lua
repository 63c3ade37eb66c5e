-- A scratch folder with a made-up card, whose true parameters a fit should find.
local Folder = require("spec.support.folder")
local json = require("opcost.json")

local bench = {}

-- A Relu takes start_ns + element_ns * elements, and a Neg takes neg_ns.
local RULES = [[
local rules = require("opcost.rules").new { extends = "roofline" }
rules:param("start_ns", 500, { min = 0, max = 20000, description = "starting a kernel" })
rules:param("element_ns", 1, { min = 0.01, max = 100, description = "an element of a Relu" })
rules:param("neg_ns", 700, { min = 1, max = 100000 })
rules:cost("Relu", function(op, ctx)
  return { time_ns = ctx.params.start_ns + ctx.params.element_ns * op.inputs[1].elements }
end)
rules:cost("Neg", function(_, ctx) return { time_ns = ctx.params.neg_ns } end)
return rules
]]

bench.CARD = " --device ten.lua --rules mine.lua"

function bench.true_ns(elements) return 2000 + 3 * elements end

function bench.record(op, elements, fields)
  local tensors = { { dtype = "float32", shape = { elements } } }
  fields.op, fields.inputs, fields.outputs = op, tensors, tensors
  return json.encode(fields) .. "\n"
end

-- Relus of 100 to 40,000 elements.
function bench.relus(time_of)
  local lines = {}
  for i = 1, 20 do
    lines[i] = bench.record("Relu", 100 * i * i, { time_ns = (time_of or bench.true_ns)(100 * i * i) })
  end
  return table.concat(lines)
end

-- It holds ten.lua, mine.lua, times.jsonl, and pair.onnx: two Relus, `first` and `second`, on [batch,100].
function bench.new()
  local folder = Folder.new()
  folder:write("mine.lua", RULES)
  folder:write("times.jsonl", bench.relus())
  folder:model("pair.onnx", { inputs = { "x: f32[batch,100]" }, outputs = { "z" },
    nodes = { { "first", "Relu", { "x" }, "y" }, { "second", "Relu", { "y" }, "z" } } })
  return folder
end

-- The rows of a CSV file that opcost wrote, less any cell in quotes.
function bench.rows(text)
  local rows, header = {}, nil
  for line in text:gsub('"[^"]*"', ""):gmatch("[^\n]+") do
    local row, column = {}, 0
    for cell in (line .. ","):gmatch("(.-),") do
      column = column + 1
      row[header and header[column] or column] = tonumber(cell) or cell
    end
    if header then rows[#rows + 1] = row else header = row end
  end
  return rows
end

return bench
