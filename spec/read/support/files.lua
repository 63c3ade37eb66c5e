-- Small files for the readers' specs, and what the engine makes of them.
local disk = require("spec.support.disk")
local opcost = require("opcost")
local wire = require("spec.support.wire")

local files = {}

local SCHEMAS = { ModelProto = "oc_onnx.ModelProto onnx.proto" }

function files.engine(rules)
  return opcost.new { device = { gigaops = 10, gb_per_sec = 10 }, rules = { rules or "roofline" }, overlap = false }
end

local engine = files.engine()

-- The binary form of a message in text format, as protoc writes it.
function files.encode(message, text)
  local schema = SCHEMAS[message] or ("oc_tf.%s tensorflow.proto"):format(message)
  return disk.filtered(text, "protoc -I proto --encode=" .. schema)
end

-- Bytes as a string of the text format.
function files.quote(bytes)
  return '"' .. bytes:gsub(".", function(byte) return ("\\%03o"):format(byte:byte()) end) .. '"'
end

-- For what protoc will not write.
files.field = wire.field

function files.utf16(text, format)
  return (text:gsub(utf8.charpattern, function(char) return string.pack(format, utf8.codepoint(char)) end))
end

function files.read(bytes, options)
  return engine:read(bytes, { name = "m", signature = options and options.signature, tags = options and options.tags })
end

function files.open(path) return engine:open(path) end

-- The report's nodes as op records, in order and by name.
function files.records(model)
  local report, records = (type(model) == "string" and files.read(model) or model):estimate(), {}
  for i, node in report:nodes() do
    records[i] = report:record(i)
    records[node.name] = records[i]
  end
  return records
end

function files.names(model)
  return (type(model) == "string" and files.read(model) or model):estimate():column("name")
end

-- What `look` makes of the last op of type Probe, as a cost rule sees it.
function files.probe(bytes, look)
  local rules, found = require("opcost.rules").new { extends = "roofline" }, nil
  rules:cost("Probe", function(op) found = look(op) end)
  files.engine(rules):read(bytes):estimate()
  return found
end

-- The message with which reading fails.
function files.refusal(bytes, options)
  local read, message = pcall(files.read, bytes, options)
  assert(not read, "the file was accepted")
  return message
end

return files
