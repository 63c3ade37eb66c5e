-- Opens a command's models, and applies whichever of the options of `add_model` and `add_measured` it has.
local files = require("opcost.cli.files")
local output = require("opcost.cli.output")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

local models = {}

-- Where every record brings its device, the default one must neither choose the rules nor be named in the report.
local UNUSED_DEVICE = { name = "each record's device", gigaops = 1, gb_per_sec = 1 }

---@param path string
---@param args table
---@return string? # the contents, where a host such as Python holds them in memory under that name
function models.held(path, args) return args.held and args.held[path] end

local SAVED_MODEL_FILES = {
  "saved_model.pb", "saved_model.pbtxt", "saved_model.pb.gz", "saved_model.pbtxt.gz", "fingerprint.pb",
  "keras_metadata.pb",
}

---Refuses to write over any file of a model: its own, those of its external data, and the rest of a SavedModel.
---@param output_path? string
---@param path string the model's
---@param model opcost.Model
function models.protect_files(output_path, path, model)
  if not output_path then return end
  local info = model:info()
  local folder = files.kind(path) == "directory" and path or files.folder_of(path)
  local paths = { path }
  local is_saved_model = info.format == "saved_model"
  for _, name in ipairs(is_saved_model and SAVED_MODEL_FILES or info.data_files) do
    table.insert(paths, folder .. "/" .. name)
  end
  output.protect_inputs(output_path, paths)
  if not is_saved_model then return end
  output.protect_inputs(output_path, files.within(folder .. "/variables"))
  output.protect_inputs(output_path, files.within(folder .. "/assets"))
end

---@param engine opcost.Engine
---@param path string
---@param args table
---@param bytes? string its contents, if they have been read
---@return opcost.Model with nothing bound yet
function models.read(engine, path, args, bytes)
  output.protect_inputs(args.output, args.measured or {})
  local how = { signature = args.signature }
  if args.tag and #args.tag > 0 then how.tags = args.tag end
  bytes = bytes or models.held(path, args)
  local model
  if bytes then
    how.name = path
    model = engine:read(bytes, how)
  else
    model = engine:open(files.source(path), how)
  end
  models.protect_files(args.output, path, model)
  for _, rewrite in ipairs(args.rewrite or {}) do output.protect_inputs(args.output, { rewrite.source }) end
  if not args.device and model:info().own_devices then engine:set_device(UNUSED_DEVICE) end
  return model
end

---@param ... opcost.Model
---@return table<string, boolean> the names of their symbolic dims
local function dims_of(...)
  local dims = {}
  for _, model in ipairs { ... } do
    for _, name in ipairs(model:info().dims) do dims[name] = true end
  end
  return dims
end

---@param input opcost.Setting
---@param sizes table<string, integer>
---@param used table<string, boolean> gets the names that it uses
---@return integer[]
local function shape_of(input, sizes, used)
  local shape = {}
  for i, dim in ipairs(input.value) do
    used[dim] = true
    shape[i] = sizes[dim] or dim
    if type(shape[i]) ~= "number" then
      usage.fail(("--input %s: put a size in place of %s, or add --dim %s=SIZE"):format(input.name, dim, dim))
    end
  end
  return shape
end

---A dim that only an inner tensor has is not listed, and is found by binding it.
---@param model opcost.Model one that lists no dims
---@param dim opcost.Setting
local function check_inner_dim(model, dim)
  if pcall(model.bind_dim, model, dim.name, dim.value) then return end
  local message = "the model has no symbolic dim '%s', nor any other; name it in a shape, as in --input NAME=%s,8"
  error(message:format(dim.name, dim.name), 0)
end

---Applies --dim and --input. A dim is the model's own, or one that an --input names: some formats name no dims.
---@param model opcost.Model
---@param args table
---@param peers? opcost.Model[] the command's other models: a dim of theirs need not be in this one
function models.set_shapes(model, args, peers)
  local own = dims_of(model)
  local elsewhere = dims_of(table.unpack(peers or {}))
  local sizes = {}
  for _, dim in ipairs(args.dim or {}) do sizes[dim.name] = dim.value end
  for _, input in ipairs(args.input or {}) do model:set_input(input.name, shape_of(input, sizes, elsewhere)) end
  for _, dim in ipairs(args.dim or {}) do
    local is_elsewhere = elsewhere[dim.name]
    if not is_elsewhere and not next(own) then check_inner_dim(model, dim) end
    if own[dim.name] or not is_elsewhere then model:bind_dim(dim.name, dim.value) end
  end
end

---Applies --measured. The list keeps what came through a pipe, for the command's other models.
---@param model opcost.Model
---@param paths { [integer]: string, piped: table<string, string>? }
local function measure(model, paths)
  paths.piped = paths.piped or {}
  for _, path in ipairs(paths) do
    local bytes = paths.piped[path] or files.read_pipe(path)
    paths.piped[path] = bytes
    if bytes then
      model:read_measurements(bytes, path)
    else
      model:measure(path)
    end
  end
end

---@param model opcost.Model
---@param args table
---@param peers? opcost.Model[]
---@return opcost.Model
function models.bind(model, args, peers)
  models.set_shapes(model, args, peers)
  for _, input in ipairs(args.value or {}) do model:set_value(input.name, input.value) end
  for _, name in ipairs(args.fetch or {}) do model:fetch(name) end
  for _, name in ipairs(args.donate or {}) do model:donate(name) end
  for _, request in ipairs(what_if.requests(args)) do what_if.apply(model, request) end
  if args.measured then measure(model, args.measured) end
  return model
end

---@param engine opcost.Engine
---@param path string
---@param args table
---@return opcost.Model
function models.open(engine, path, args) return models.bind(models.read(engine, path, args), args) end

return models
