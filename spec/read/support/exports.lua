-- Builders of torch.export archives, as torch writes them.
local json = require("opcost.json")

local exports = {}

local FLOAT32 = 7

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xEDB88320 end
  end
  return crc ~ 0xFFFFFFFF
end

local VERSION, SIZES_FOLLOW, ZIP64_TAG, IN_ZIP64 = 45, 8, 1, 0xFFFFFFFF

local function zip64_end(count, directory_size, directory_offset)
  local RECORD_BYTES = 44
  return "PK\6\6" .. string.pack("<I8I2I2I8", RECORD_BYTES, VERSION, VERSION, 0)
    .. string.pack("<I8I8I8I8", count, count, directory_size, directory_offset)
    .. "PK\6\7" .. string.pack("<I4I8I4", 0, directory_offset + directory_size, 1)
    .. "PK\5\6" .. string.pack("<I4I2I2I4I4I2", 0, count, count, directory_size, IN_ZIP64, 0)
end

-- As from torch 2.8: zip64's end records, and no sizes in local headers. Each entry is { path, bytes }, and may state
-- another `size`. `start` is where these bytes will lie in their file.
function exports.zip(entries, start)
  start = start or 0
  local body, directory = "", ""
  for _, entry in ipairs(entries) do
    local path, bytes = table.unpack(entry)
    local offset = start + #body
    local extra = offset > IN_ZIP64 and string.pack("<I2I2I8", ZIP64_TAG, 8, offset) or ""
    local head = string.pack("<I2I2I2I4", VERSION, SIZES_FOLLOW, 0, 0)
    local sizes = string.pack("<I4I4I4", crc32(bytes), #bytes, entry.size or #bytes)
    directory = directory .. "PK\1\2" .. string.pack("<I2", VERSION) .. head .. sizes
      .. string.pack("<I2I2I2I2I2I4I4", #path, #extra, 0, 0, 0, 0, math.min(offset, IN_ZIP64)) .. path .. extra
    body = body .. "PK\3\4" .. head .. ("\0"):rep(#sizes) .. string.pack("<I2I2", #path, 0) .. path .. bytes
      .. "PK\7\8" .. sizes
  end
  return body .. directory .. zip64_end(#entries, #directory, start + #body)
end

-- A size is a number, or { formula, traced value }. In a formula, $name stands for a symbol.
function exports.size(size)
  if type(size) == "number" then return { as_int = size } end
  local text = size[1]:gsub("%$(%w+)", "Symbol('%1', positive=True, integer=True)")
  return { as_expr = { expr_str = text, hint = size[2] and { as_int = size[2] } } }
end

local function map(list, change)
  local changed = {}
  for i, item in ipairs(list or {}) do changed[i] = change(item) end
  return changed
end

function exports.tensor(name) return { as_tensor = { name = name } } end

local function argument(value) return type(value) == "string" and exports.tensor(value) or value end

-- { target, { name, argument }..., outputs =, stack = }. An argument or an output that is a string is that tensor.
local function node(spec)
  local target = spec[1]:find("^_operator") and spec[1] or "torch.ops." .. spec[1]
  local inputs = map({ table.unpack(spec, 2) }, function(pair) return { name = pair[1], arg = argument(pair[2]) } end)
  local metadata = json.object { nn_module_stack = spec.stack }
  return { target = target, inputs = inputs, outputs = map(spec.outputs, argument), metadata = metadata }
end

-- { inputs =, nodes =, outputs =, tensors =, ints =, bools = }. A tensor is its sizes, with its other fields.
function exports.graph(spec)
  local graph = { inputs = map(spec.inputs, argument), nodes = map(spec.nodes, node), tensor_values = json.object {},
    outputs = map(spec.outputs, argument), sym_int_values = json.object {}, sym_bool_values = json.object {} }
  for name, tensor in pairs(spec.tensors) do
    graph.tensor_values[name] = { dtype = tensor.dtype or FLOAT32, sizes = map(tensor, exports.size),
      strides = map(tensor.strides, exports.size), requires_grad = tensor.requires_grad }
  end
  for name, size in pairs(spec.ints or {}) do graph.sym_int_values[name] = exports.size(size) end
  for name, size in pairs(spec.bools or {}) do graph.sym_bool_values[name] = exports.size(size) end
  return graph
end

-- A graph's spec, with `weights` as a list of { kind, tensor, name }, and `mutations` as a list of tensors.
function exports.json(spec)
  local inputs = map(spec.weights, function(weight)
    local kind, tensor, name = table.unpack(weight)
    return { [kind] = { arg = { name = tensor }, [kind .. "_name"] = name } }
  end)
  for _, input in ipairs(spec.inputs) do table.insert(inputs, { user_input = { arg = argument(input) } }) end
  local outputs = map(spec.mutations, function(name) return { buffer_mutation = { arg = { name = name } } } end)
  for _, output in ipairs(spec.outputs) do table.insert(outputs, { user_output = { arg = argument(output) } }) end
  return json.encode {
    graph_module = { graph = exports.graph(spec), signature = { input_specs = inputs, output_specs = outputs } },
    range_constraints = spec.ranges,
    schema_version = { major = spec.schema or 8, minor = 20 },
  }
end

-- Of a spec or of its JSON. `places` gives each weight's file by its name, as from torch 2.9.
function exports.archive(program, places)
  local entries = { { "net/models/model.json", type(program) == "string" and program or exports.json(program) } }
  if places then
    local config = {}
    for name, place in pairs(places) do config[name] = { path_name = place } end
    table.insert(entries, 1, { "net/data/weights/model_weights_config.json", json.encode { config = config } })
  end
  table.insert(entries, 1, { "net/data/sample_inputs/model.pt", "PK\3\4 data.pkl" })
  return exports.zip(entries)
end

-- One op y = Probe(self = x, ...), of tensors that have these sizes.
function exports.probe(sizes, ...)
  local probe = { "aten.Probe.default", { "self", "x" }, outputs = { "y" } }
  for _, pair in ipairs { ... } do table.insert(probe, pair) end
  return { inputs = { "x" }, nodes = { probe }, outputs = { "y" }, tensors = { x = sizes, y = sizes } }
end

return exports
