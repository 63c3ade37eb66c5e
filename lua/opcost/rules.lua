-- What a rule file builds: a list of registrations, as plain data. An engine checks and stacks it when it is loaded.
local core = require("opcost.core")

---One call made on a rule set, and where it was made.
---@class opcost.Registration
---@field kind string the method's name
---@field where string file and line
---@field [integer] any the arguments

---@class opcost.RuleSetOptions: opcost.Scope
---@field extends? string|false
---@field name? string for reports, where it is not from a file
---@field description? string

---@class opcost.Scope
---@field dialect? string
---@field domain? string
---@field opset? integer[] the first and, if there is one, the last

---@class opcost.ShapeScope: opcost.Scope
---@field outputs? string[]|fun(op: opcost.Op): string[]
---@field defaults? table<string, any>

---@class opcost.IncludeOptions
---@field only? "shape"|"cost" take only its shape rules and constraints, or only the rest
---@field lazy? string a dialect: read it only once an op of that dialect has no rule in the files read so far

---@class opcost.RuleSet
---@field registrations opcost.Registration[]
local RuleSet = {}
RuleSet.__index = RuleSet
RuleSet.__metatable = "opcost.RuleSet"

---@param set opcost.RuleSet
---@param kind string
---@param ... any
local function register(set, kind, ...)
  local list = type(set) == "table" and rawget(set, "registrations")
  if not list then error(("write rules:%s(...), with a colon"):format(kind), 3) end
  list[#list + 1] = { kind = kind, where = core.where(3), ... }
end

---All that is known of an op.
---@class opcost.OpRules
---@field defaults? table<string, any> attributes that a node may leave out
---@field outputs? string[]|fun(op: opcost.Op): string[] the names of its outputs, where a file refers to them by name
---@field shape? fun(op: opcost.Op, ctx: opcost.Context): ...
---@field cost? fun(op: opcost.Op, ctx: opcost.Context): opcost.Work?
---@field weight? number operations per element, in place of `cost`
---@field computes? string the canonical name of the function that has that weight

---Gives these ops their defaults, shape and cost in one place.
---@param ops string|string[]
---@param op opcost.OpRules
---@param scope? opcost.Scope
function RuleSet:op(ops, op, scope) register(self, "op", ops, op, scope) end

---Says how much work these ops are. Returning nothing leaves the op to the layer below.
---@param ops string|string[] "*" is every op
---@param rule fun(op: opcost.Op, ctx: opcost.Context): opcost.Work?
---@param scope? opcost.Scope
function RuleSet:cost(ops, rule, scope) register(self, "cost", ops, rule, scope) end

---Says what these ops output: one result for each output.
---@param ops string|string[]
---@param rule fun(op: opcost.Op, ctx: opcost.Context): ...
---@param scope? opcost.ShapeScope
function RuleSet:shape(ops, rule, scope) register(self, "shape", ops, rule, scope) end

---Adjusts the work of every op that the layers below put in these families.
---@param families string|string[] "*" is every family without a rule of its own here
---@param rule fun(op: opcost.Op, work: opcost.Work, ctx: opcost.Context): opcost.Work?
function RuleSet:family(families, rule) register(self, "family", families, rule) end

---Gives operations per element, by op.
---@param weights table<string, number>
---@param scope? opcost.Scope
function RuleSet:elementwise(weights, scope) register(self, "elementwise", weights, nil, scope) end

---Gives operations per element to the scalar functions that all weights are built from, such as `exp`.
---@param weights table<string, number>
function RuleSet:primitives(weights) register(self, "primitives", weights) end

---Says how an elementwise weight becomes work.
---@param rule fun(op: opcost.Op, weight: number, ctx: opcost.Context, computes: string?): opcost.Work?
function RuleSet:per_element(rule) register(self, "per_element", rule) end

---@class opcost.ParamOptions
---@field min? number
---@field max? number
---@field description? string
---@field switch? boolean it says how the model is run, so no fit moves or saves it
---@field retired? string why the set no longer reads it. It can still be set and read, and is not listed

---Declares a number that `--set`, a device and `opcost fit` can change.
---@param name string
---@param default number
---@param about? opcost.ParamOptions
function RuleSet:param(name, default, about) register(self, "param", name, default, about) end

---Runs a chain of ops as one kernel, where the rule returns true or that kernel's work.
---@param chain (string|string[])[]
---@param rule? fun(ops: opcost.Op[], ctx: opcost.Context): opcost.Work|boolean|nil
---@param scope? opcost.Scope
function RuleSet:fuse(chain, rule, scope) register(self, "fuse", chain, rule, scope) end

---Which ops a region takes. A kind is a family, as "product", or one function of it, as "elementwise:add".
---@class opcost.RegionKinds
---@field grow? string[] the kinds that join it
---@field start? string[] the kinds that it grows from; by default those of `grow`
---@field at_least? integer the rule is not asked about a region of fewer ops
---@field limit? integer the most ops that it has; 256 by default
---@field forward? boolean only consumers join it, and no producers
---@field grouped? boolean the regions are those of `graph:group`, and are not grown
---@field single_result? boolean it is fused only if no more than one of its tensors is used outside

---Runs a region of ops as one kernel, where the rule returns true or that kernel's work.
---The rule's second result, if it has one, lists the indices of the ops that are fused.
---@param kinds opcost.RegionKinds
---@param rule? fun(region: opcost.Region, ctx: opcost.Context): (opcost.Work|boolean|nil), integer[]?
function RuleSet:fuse_region(kinds, rule) register(self, "fuse_region", kinds, rule) end

---Says what the inputs' shapes must be, before whichever shape rule the op has.
---@param ops string|string[]
---@param rule fun(op: opcost.Op, ctx: opcost.Context)
---@param scope? opcost.Scope
function RuleSet:constrain(ops, rule, scope) register(self, "constrain", ops, rule, scope) end

---Walks the graph from each such node, before any cost is asked for.
---@param ops string|string[]
---@param rule fun(op: opcost.Op, ctx: opcost.Context, notes: table) `notes` lasts through the rule's calls in one graph
---@param scope? opcost.Scope
function RuleSet:annotate(ops, rule, scope) register(self, "annotate", ops, rule, scope) end

---Gives figures that replace the device's own for timing.
---@param rule fun(device: opcost.Device, params: table<string, number>): table?
function RuleSet:device(rule) register(self, "device", rule) end

---@param options opcost.Options
function RuleSet:options(options) register(self, "options", options) end

---Adds another file's rules to this layer.
---@param module string as for `require`
---@param how? opcost.IncludeOptions
function RuleSet:include(module, how) register(self, "include", module, how) end

---Adds the files that an index lists. Each is read only once one of its ops is met.
---@param module string as for `require`; it returns a table from each op to the name of a module beside it
---@param scope? opcost.Scope gives the dialect, unless this file does
function RuleSet:index(module, scope) register(self, "index", module, scope) end

local rules = {}

---@param options? opcost.RuleSetOptions
---@return opcost.RuleSet
function rules.new(options)
  local set = setmetatable({ registrations = {} }, RuleSet)
  register(set, "new", options or {})
  return set
end

---The product of numbers and lists of numbers. Where integers would wrap, it is an error.
---@type fun(...: number|number[]): number
rules.product = core.product

---The sum of numbers and lists of numbers. Where integers would wrap, it is an error.
---@type fun(...: number|number[]): number
rules.sum = core.sum

---The weights that the layers in use give to primitives. Only families/primitives.lua needs them.
---@type table<string, number>
rules.changed_primitives = {}

return rules
