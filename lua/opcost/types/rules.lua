---@meta
-- What rules are given and what they return, for editors. docs/rules.md and docs/shapes.md say more.

---An element of a value that is not known. `dim` is a variable, or -1.
---@class opcost.UnknownElement
---@field dim integer

---A tensor as a table: what a shape rule returns.
---@class opcost.TensorSpec
---@field dtype? string
---@field shape? integer[] nil is an unknown rank, and a negative dim is unknown
---@field shape_of? opcost.Tensor where there is no `shape`: it has this tensor's, even if that is yet to be learnt
---@field value? (number|opcost.UnknownElement)[]
---@field holds? (opcost.Tensor|opcost.TensorSpec)[]
---@field assumed? opcost.TensorSpec what it counts as, where dims or elements are unknown
---@field absent? boolean
---@field name? string

---@class opcost.Tensor
---@field dtype string
---@field bits integer of one element
---@field elements integer measured: an unknown dim marks the op
---@field bytes integer measured: an unknown dim marks the op
---@field rank? integer
---@field shape? integer[] a fresh list, in which an unknown dim is negative
---@field known boolean its rank and every dim
---@field value? number[] a fresh flat list, if every element is known
---@field partial? (number|opcost.UnknownElement)[] the same, where some may be unknown
---@field holds? opcost.Tensor[]
---@field absent boolean it stands for an optional operand that is left out
---@field weight boolean it is a weight, or a view of one
---@field layout? string what its producer's work said of it
---@field strides? integer[] in elements, if the file records them and it is not contiguous
---@field position? integer its place among its op's inputs or outputs, for `alias`, `read` and `written`
local Tensor = {}

---A measured dim: an unknown one marks the op.
---@param index integer from 1; -1 is the last
---@return integer
function Tensor:dim(index) end

---@return integer[] # a fresh list of the measured dims
function Tensor:dims() end

---@return opcost.TensorSpec # all that is known of it, its value included
function Tensor:copy() end

---In a shape rule: says that the tensor has that shape, or another tensor's. An input of unknown rank learns it.
---@param shape? integer[]|opcost.Tensor
---@return integer[]? # all that is now known of the shape
function Tensor:refine(shape) end

---@class opcost.Graph
---@field name string
---@field inputs opcost.Tensor[] as declared
---@field outputs opcost.Tensor[] as declared
---@field ops string[] the type of each of its ops, as "Type" or "domain:Type"; a call gives its function's

---@class opcost.Op
---@field type string
---@field domain string "" by default
---@field dialect string
---@field opset integer
---@field name string reading it stops equal ops from sharing one evaluation
---@field scope? string its module path; reading it does the same
---@field device? string where it is placed; reading it does the same
---@field attrs table<string, any>
---@field inputs opcost.Tensor[]
---@field outputs opcost.Tensor[] not in shape rules
---@field output_count integer
---@field hints? table<string, any> what the last rewrite said of it
---@field is_record boolean an op record, and not a node of a graph
local Op = {}

---@param index integer
---@return opcost.Tensor? # nil if it is absent or beyond the list
function Op:input(index) end

---@param index integer
---@return opcost.Tensor? # nil if it is absent or beyond the list
function Op:output(index) end

---@param index integer of an input
---@return opcost.Op? op nil for a model input or a weight
---@return integer? output
function Op:producer(index) end

---@param index? integer of an output; any by default
---@return opcost.Op[]
function Op:consumers(index) end

---In `annotate` only: the node runs this many times as often.
---@param times integer
---@param reason? string marks it as a guess
function Op:runs(times, reason) end

---A kernel that an op starts beside its main one. The figures are those of one launch.
---@class opcost.Kernel
---@field name? string
---@field count? number of launches; 1 by default
---@field before? boolean it runs before the main kernel
---@field read? number bytes
---@field written? number bytes
---@field compute_ns? number the processors' time, which overlaps with the traffic
---@field stall_ns? number added to that if all reads go to main memory
---@field overhead_ns? number time that overlaps with nothing

---Ops that could run as one kernel.
---@class opcost.Region
---@field ops opcost.Op[] in the graph's order
---@field kinds string[] of each op: "family", or "family:function"
---@field start integer the index of the op that it was grown from
---@field inputs opcost.Tensor[] what it reads from outside, each once
---@field outputs opcost.Tensor[] what it writes, because it is used outside
---@field read integer the bytes that it reads
---@field written integer

---@class opcost.Work
---@field kernel? string the name of the main kernel, which the other fields describe
---@field kernels? opcost.Kernel[] the others
---@field macs? number multiply-accumulates of contractions
---@field ops? number the other operations
---@field read? number|table<integer, number> bytes, in all or by input
---@field written? number|table<integer, number> bytes, in all or by output
---@field unit? "vector"|"matrix"
---@field dtype? string whose peak applies
---@field compute_efficiency? number
---@field memory_efficiency? number
---@field launches? number
---@field overhead_ns? number
---@field stall_ns? number added to the compute time if all reads go to main memory
---@field floor_ns? number
---@field link_ns? number
---@field alias? integer|table<integer, integer> the input that the outputs are views of
---@field fused_into? integer the input whose producer does the work
---@field persistent? boolean
---@field persistent_bytes? number
---@field params? number
---@field recomputed_macs? number the part of `macs` that repeats the work of another op
---@field packed? table<integer, number?> by input: how many values a packed weight holds
---@field output_bytes? number
---@field workspace_bytes? number
---@field stored_bytes? number added to the container that the first output is a view of
---@field capacity_bytes? number the most that this container then holds
---@field layout? string|table<integer, string?>
---@field compute_ns? number
---@field time_ns? number
---@field cost? number unitless
---@field inaccurate? string|boolean the reason
---@field uncalibrated? string what the rule had to assume for the time, since the file cannot show it
---@field unknown_shapes? boolean
---@field family? string
---@field geometry? any a table, which a family always has

---@class opcost.EnterOptions
---@field times? integer
---@field guess? string why the body's place in the estimate is a guess
---@field alternative? boolean only the most expensive of such bodies counts
---@field returns? boolean the op's outputs are the body's
---@field trip? integer the number of the trip, where a loop enters its body for several that differ
---@field open? boolean data decides `times`, so the report names the op
---@field limit? integer the op's input whose value would settle `times`

---@class opcost.Context
---@field device opcost.Device
---@field params table<string, number>
---@field weights table<string, number> elementwise weights, by op
---@field func { name: string, arguments: opcost.Tensor[] } the enclosing function
local Context = {}

---@param op opcost.Op
---@return opcost.Work # a fresh table of what the layers below give
function Context:base(op) end

---@param op opcost.Op
---@return opcost.Work # a fresh table of what the whole stack gives
function Context:cost(op) end

---@param op opcost.Op
---@return boolean # whether its bodies are costed node by node
function Context:enters(op) end

---@param kernel opcost.Kernel
---@return integer # the nanoseconds of one run of it, less its launch
function Context:time(kernel) end

---@param bytes number
---@return number # the share of some data that has left the cache after so many bytes have passed through it
function Context:evicted(bytes) end

---@param graph opcost.Graph
---@param inputs (opcost.Tensor|opcost.TensorSpec)[]
---@return opcost.Tensor[] outputs
function Context:infer(graph, inputs) end

---As `infer`, but nil where a rule within the graph raises an error.
---@param graph opcost.Graph
---@param inputs (opcost.Tensor|opcost.TensorSpec)[]
---@return opcost.Tensor[]? outputs
function Context:try(graph, inputs) end

---A number that is equal for inputs with which the graph has the same shapes, branches and trips.
---It is nil as for `try`, and once half of the limit on calls and trips is used.
---@param graph opcost.Graph
---@param inputs (opcost.Tensor|opcost.TensorSpec)[]
---@return integer?
function Context:digest(graph, inputs) end

---As `infer`, and the graph's nodes become part of the estimate.
---@param graph opcost.Graph
---@param inputs (opcost.Tensor|opcost.TensorSpec)[]
---@param how? opcost.EnterOptions
---@return opcost.Tensor[] outputs
function Context:enter(graph, inputs, how) end

---Says that two dims are equal.
---@param a integer
---@param b integer
---@return integer # the better known
function Context:equate(a, b) end

---@class opcost.Options
---@field overlap? boolean
---@field residency? boolean
---@field repeated? boolean
---@field enter? boolean
---@field each_function? boolean
---@field schedule? "order"|"ready"
---@field control_bytes? integer
---@field widths? table<string, integer> bits, by dtype
---@field assume_dims? boolean
---@field negative_work? boolean
---@field unitless? boolean
---@field measured_env? string
---@field rewrites? { name: string, ops?: string[] }[] each runs on a model that has one of its ops, if it lists any

---@class opcost.Link
---@field gb_per_sec number of one device, each way
---@field latency_ns? number

---@class opcost.Links
---@field devices_per_machine? integer
---@field within? opcost.Link
---@field between? opcost.Link

---docs/devices.md gives the meaning of each field.
---@class opcost.Device: opcost.FittedSet
---@field links? opcost.Links
---@field name? string
---@field gigaops? number
---@field gb_per_sec? number
---@field intermediate_read_gb_per_sec? number
---@field intermediate_write_gb_per_sec? number
---@field peaks? table<"vector"|"matrix", table<string, number>>
---@field memory_bytes? number
---@field intermediate_bytes? number
---@field resident_bytes? number
---@field multiprocessors? integer
---@field clock_mhz? number
---@field compute_capability? number
---@field launch_ns? number
---@field miss_ns? number
---@field record_launch_ns? number
---@field overlap? boolean
---@field overlap_exponent? number
---@field rules? string
---@field sets? table<string, opcost.FittedSet> by rule set
---@field extends? string
---@field properties? table
---@field description? string
---@field sources? string[]
---@field extra? table

---What a device holds for one rule set.
---@class opcost.FittedSet
---@field params? table<string, number>
---@field calibrated? string|false
---@field evidence? opcost.Evidence

---What a fit's measurements reached. With an error of 0.1, nine held-out times in ten are within a factor of 1.1.
---@class opcost.Evidence
---@field rules? string the topmost set that was fitted
---@field card? string the device that was measured, if it is another card
---@field model_error? number
---@field start_error? number of all its measurements, before the fit
---@field families? table<string, opcost.FamilyEvidence>
---@field params? string[]

---@class opcost.FamilyEvidence
---@field error? number of one op
---@field shortest_ns? number
---@field longest_ns? number
---@field mac_dtypes? string[] those in which it did MACs
