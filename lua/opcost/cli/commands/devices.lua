-- opcost devices: the devices on the search path, or one of them in full.
local Page = require("opcost.report.page")
local files = require("opcost.cli.files")
local json = require("opcost.json")
local lists = require("opcost.lists")
local opcost = require("opcost")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local report = require("opcost.report.devices")

---A file that does not load is listed with its error, so that it hides no other.
---@return table[]
local function all_devices()
  local engine = opcost.new { rules = { "roofline" } }
  local folders = lists.map(engine:search_path(), function(root) return root .. "/devices" end)
  local devices = {}
  for i, module in ipairs(files.modules(folders)) do
    local ok, problem = pcall(engine.set_device, engine, module.name)
    devices[i] = ok and engine:device() or { name = module.name, error = problem }
  end
  return devices
end

---@param args table
---@return table
local function one_device(args)
  local engine = opcost.new { device = args.device, rules = { "roofline" } }
  output.protect_inputs(args.output, engine:files())
  return engine:device()
end

---@type opcost.Command
return {
  usage = "[NAME|FILE] [options]",
  examples = { "opcost devices", "opcost devices h100" },

  define = function(parser)
    parser:argument("device", "A device to show in full."):args("?")
    options.add_output(parser, { "table", "json" })
  end,

  run = function(args)
    local found = args.device and one_device(args) or all_devices()
    local function write(out, format)
      if format == "json" then return out.write(json.encode(found), "\n") end
      local present = args.device and report.one or report.list
      present(Page.new(out), found)
    end
    return { write = write }
  end,
}
