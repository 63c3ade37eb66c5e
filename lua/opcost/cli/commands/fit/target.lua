-- The device file that `opcost fit` writes: whether it may, and what must stay of an earlier fit.
local device_file = require("opcost.cli.commands.fit.device_file")
local files = require("opcost.cli.files")
local opcost = require("opcost")
local output = require("opcost.cli.output")
local references = require("opcost.cli.commands.fit.references")

local fit_target = {}

---Where a fit will be saved.
---@class opcost.FitTarget
---@field path string
---@field file opcost.fit.DeviceFile what is to stay of it
---@field device opcost.Device the device that the fit is added to
---@field source string that device's name or path
---@field is_new boolean false if the file is an earlier fit of the same device
---@field is_start boolean whether the fit starts from the file's own values

---@param source string a device's name or path
---@return opcost.Device
---@return string[] paths of its own file, and next of the one that it extends
local function load_device(source)
  local engine = opcost.new { device = source, rules = { "roofline" } }
  return engine:device(), engine:files()
end

---The file at `path`, if it is an earlier fit that is the starting device or that extends it.
---@param path string
---@param start_path string of the starting device's file
---@return opcost.FitTarget?
local function earlier_fit(path, start_path)
  if files.kind(path) ~= "file" then return nil end
  local source = references.as_path(path)
  local loads, device, paths = pcall(load_device, source)
  local file = loads and device_file.parse(files.read(path) or "")
  if not file then return nil end
  local is_start = files.same(path, start_path)
  if not (is_start or files.same(paths[2], start_path)) then return nil end
  return { path = path, file = file, device = device, source = source, is_new = false, is_start = is_start }
end

---Settles, before the long part, what `-o` is to keep, and refuses a file that must not be written.
---@param path string
---@param engine opcost.Engine
---@param args table
---@return opcost.FitTarget
function fit_target.open(path, engine, args)
  local start = args.device or assert(engine:device().name)
  local device, start_paths = load_device(start)
  local earlier = earlier_fit(path, start_paths[1])
  if earlier then return earlier end
  output.protect_inputs(path, engine:files())
  local file = { extends = references.written_in(start, path), sets = {}, remarks = {} }
  return { path = path, file = file, device = device, source = start, is_new = true, is_start = false }
end

return fit_target
