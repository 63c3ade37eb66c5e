---@meta
-- The parts of require("opcost") that are written in C, for editors. docs/lua.md and docs/report.md say more.

---A name, a path, a device table, or a text with a name.
---@alias opcost.DeviceSource string|opcost.Device|{ name: string, source: string }

---A name, a path, a rule set, or a text with a name.
---@alias opcost.RulesSource string|opcost.RuleSet|{ name: string, source: string }

---@class opcost.Param
---@field name string
---@field value number
---@field default number
---@field min? number
---@field max? number
---@field description? string
---@field switch? boolean it says how the model is run, so no fit moves it
---@field retired? string why its set no longer reads it; `engine:params()` lists no such parameter
---@field rule string file and line

---@class opcost.ReadOptions
---@field name? string for messages and the report
---@field signature? string of a SavedModel
---@field tags? string[]

---@class opcost.Engine
local Engine = {}

---@param folder string in which rule sets and devices are looked up, before `OPCOST_PATH` and the shipped ones
function Engine:add_path(folder) end

---@param device opcost.DeviceSource
function Engine:set_device(device) end

---@param sets opcost.RulesSource|opcost.RulesSource[] bottom first; the empty list is the device's set
function Engine:set_rules(sets) end

---@param name string
---@param value? number nil goes back to the device's or the rule's value
function Engine:set_param(name, value) end

---@param overlap? boolean nil leaves it to the rule set and the device
function Engine:set_overlap(overlap) end

---Reads every rule and device file again. On an error the old ones stay.
function Engine:reload() end

---@return opcost.Device
function Engine:device() end

---@return string[] # the names of the devices on the search path, sorted
function Engine:devices() end

---@return opcost.Param[]
function Engine:params() end

---@class opcost.Layer
---@field name string
---@field description? string
---@field path? string
---@field hidden? boolean a set above it stands alone, so only its shape rules apply
---@field ops? { op: string, rule: string }[] what its cost rules name, unless it is a shipped set

---@return opcost.Layer[] # bottom first
function Engine:layers() end

---@return string[] # the rule and device files read so far
function Engine:files() end

---@return string[]
function Engine:search_path() end

---@param limits { instructions: integer?, memory_bytes: integer? } 0 is no limit
function Engine:set_limits(limits) end

---@return { instructions: integer, memory_bytes: integer }
function Engine:limits() end

---@param path string
---@param options? opcost.ReadOptions
---@return opcost.Model
function Engine:open(path, options) end

---@param bytes string
---@param options? opcost.ReadOptions
---@return opcost.Model
function Engine:read(bytes, options) end

---@param description table
---@return opcost.Model
function Engine:graph(description) end

---Frees the engine now. Its models and reports then raise errors.
function Engine:close() end

---@class opcost.ModelInfo
---@field format string
---@field records boolean its nodes are unconnected ops
---@field own_devices boolean each of those has a device with rates of its own
---@field dims string[]
---@field inputs { name: string, dtype: string, shape: (integer|string)[]|lightuserdata }[]
---@field data_files string[] of ONNX's external data, relative to the model's folder

---@class opcost.Model
local Model = {}

---@param name string
---@param size? integer|string a size, or a formula of other dims such as "past + 1"; nil unbinds it
function Model:bind_dim(name, size) end

---@param name string
---@param shape integer[]
function Model:set_input(name, shape) end

---@param name string
---@param value (number|boolean)[]
function Model:set_value(name, value) end

---@param name string of a tensor or a node
function Model:fetch(name) end

---The caller gives up these inputs, so each is freed after its last use.
---@param name string which may have wildcards, as in "past*"
function Model:donate(name) end

---@param source string|table<string, integer> a path, or nanoseconds by node name
function Model:measure(source) end

---@param bytes string what a file for `measure` would hold
---@param name? string for messages
function Model:read_measurements(bytes, name) end

---Adds a rewrite, which runs with the next estimate and again when a binding changes.
---@param source opcost.RewriteSource
---@param params? table<string, any>
function Model:rewrite(source, params) end

function Model:clear_rewrites() end

function Model:clear_fetches() end

function Model:clear_measurements() end

---@return opcost.Model # with the same graph, bindings, fetches, rewrites and measurements
function Model:copy() end

---@param name string
---@param node table as in a graph table; see docs/editing.md
function Model:replace_node(name, node) end

---@param after? string a node; by default the new one comes last
---@param node table as in a graph table, and with `takes_over`
function Model:insert_node(after, node) end

---@param name string
function Model:remove_node(name) end

---@param weight table as in a graph table
function Model:add_weight(weight) end

---@return table # the model after its rewrites, as `Engine:graph` takes it; see docs/graphs.md
function Model:graph() end

---@return opcost.ModelInfo
function Model:info() end

---@return opcost.Report
function Model:estimate() end

---@class opcost.ReportTensor
---@field name string
---@field dtype string
---@field shape integer[]|lightuserdata `opcost.json`'s null for an unknown rank
---@field absent? boolean

---@class opcost.Sums
---@field time_ns integer
---@field compute_ns integer
---@field memory_ns integer
---@field intermediate_ns integer
---@field cost? integer
---@field macs integer
---@field ops integer the FLOPs, in which a MAC counts as two
---@field read_bytes integer
---@field written_bytes integer
---@field persistent_bytes integer
---@field params integer each weight once, at the node that holds it or is the first to read it
---@field param_bytes integer
---@field inaccurate boolean

---@class opcost.Node: opcost.Sums
---@field name string
---@field op string
---@field domain? string
---@field function? string
---@field scope? string its module path
---@field device? string where the model places it
---@field inputs opcost.ReportTensor[]
---@field outputs opcost.ReportTensor[]
---@field runs integer
---@field start_ns integer
---@field output_bytes integer
---@field live_bytes integer
---@field rule? string
---@field family? string
---@field reason? string
---@field unknown_shapes boolean
---@field bound? string
---@field measured boolean
---@field fused_into? string
---@field phase? string
---@field stream? string
---@field origin? string

---Sums over every run of some nodes. One marked node marks its group.
---@class opcost.Group: opcost.Sums
---@field name string
---@field nodes integer
---@field output_bytes integer
---@field bounds table<string, integer> time by what bounds it

---@class opcost.Totals: opcost.Sums
---@field nodes integer
---@field inaccurate_nodes integer
---@field measured_nodes integer
---@field inaccurate_ns integer
---@field time_low_ns integer
---@field time_high_ns integer
---@field uncalibrated_ns integer
---@field peak_bytes integer
---@field peak_activation_bytes integer
---@field forward_ns integer
---@field backward_ns integer
---@field update_ns integer
---@field saved_bytes integer
---@field gradient_bytes integer
---@field optimizer_bytes integer
---@field mfu number
---@field devices integer
---@field overlapped_ns integer

---A node at which an unknown size starts.
---@class opcost.UnknownSize
---@field node string
---@field op string
---@field tensor? string for `set_input`; with `trips`, for `set_value`
---@field trips? boolean the size is a loop's trip count
---@field shape? integer[]
---@field assumed? integer[] the shape as it was counted; nil if each unknown dim counted as 1

---@class opcost.Summary
---@field version integer
---@field model string
---@field device string
---@field rules string[]
---@field overlap boolean
---@field unitless boolean
---@field totals opcost.Totals
---@field outputs opcost.ReportTensor[]
---@field notes? string[] what was assumed of the model, such as its sizes
---@field unknown_sizes? opcost.UnknownSize[]
---@field unbound_dims { input: string, axis: integer?, name: string? }[]
---@field unruled_ops { op: string, nodes: integer }[]
---@field unentered_nodes? integer calls, loops and branches, if the rules do not enter them
---@field unmatched_measurements string[]
---@field mismatched_measurements? string[] profiled at other shapes, and not used
---@field not_calibrated? boolean
---@field uncalibrated? { cause: string, reason: string, time_ns: integer, nodes: integer }[] the largest part first
---@field rewrites? string[] in the order in which they ran
---@field rewrite_notes? string[]

---The figures with which the core timed a node.
---@class opcost.Timing
---@field dtype string
---@field unit? "vector"|"matrix" if the rule chose one
---@field mac_gigaops number the peak for multiply-accumulates
---@field gigaops number the peak for the other operations
---@field compute_efficiency number
---@field fused_compute_ns number for the ops that are fused into it
---@field gb_per_sec number
---@field memory_efficiency number
---@field main_bytes number the traffic that reaches main memory
---@field missed number the share of the reads that do
---@field intermediate_read_gb_per_sec? number
---@field intermediate_write_gb_per_sec? number
---@field launches integer
---@field launch_ns number of each, with what a miss or an op record adds
---@field stall_ns number
---@field overhead_ns number
---@field floor_ns number
---@field link_ns number
---@field overlap boolean
---@field overlap_exponent? number
---@field gives_compute_ns boolean the rule gave that figure outright
---@field gives_time_ns boolean
---@field time_low_ns integer
---@field time_high_ns integer
---@field uncalibrated? string why no measurement supports its time

---A kernel that a node starts. Its figures cover all `count` launches.
---@class opcost.TimedKernel
---@field name string
---@field count integer
---@field read_bytes integer
---@field written_bytes integer
---@field time_ns integer
---@field compute_ns integer
---@field memory_ns integer
---@field intermediate_ns integer
---@field bound string
---@field main boolean it does the node's operations

---@class opcost.Explanation
---@field layers { rule: string, work: opcost.Work }[] the rules that took part, bottom first
---@field params string[] the parameters that those rules and the device's figures read
---@field timing opcost.Timing of the main kernel
---@field kernels opcost.TimedKernel[] in the order in which they run

---@class opcost.Report
local Report = {}

---@return opcost.Summary
function Report:summary() end

---@return integer
function Report:count() end

---@param index integer
---@return opcost.Node
function Report:node(index) end

---@param index? integer
---@return string # the node as JSON text, or with no index the whole report
function Report:json(index) end

---@param field string
---@return any[] # that field of every node
function Report:column(field) end

---@param by string|string[] a text field, or a key for each node
---@param indices? integer[] all by default
---@return opcost.Group[] # in order of first appearance
function Report:groups(by, indices) end

---@param index integer
---@return table # the node as an op record
function Report:record(index) end

---@return string # a binary OpPerformanceList
function Report:oplist() end

---@param index integer
---@return opcost.Explanation
function Report:explain(index) end

---@return integer[] # node indices, first to last
function Report:critical_path() end

---@return { name: string, bytes: integer }[]
function Report:live_at_peak() end

---@return table<string, string> # by scope, the class of each module that the file names
function Report:modules() end
