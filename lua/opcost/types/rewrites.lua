---@meta
-- What a rewrite sees, for editors. docs/rewrites.md says more.

---@class opcost.RewriteContext
---@field device opcost.Device read-only
---@field stages table<opcost.Stage, boolean> whether a rewrite of each runs on the model

---@alias opcost.RewriteFunction fun(graph: opcost.EditableGraph, params: table, ctx: opcost.RewriteContext)

---@alias opcost.Stage "precision"|"partitioning"|"training"|"parallelism"|"runtime"

---@class opcost.RewritePart
---@field run opcost.RewriteFunction
---@field name? string in a report
---@field stage? opcost.Stage

---@class opcost.Rewrite
---@field run? opcost.RewriteFunction
---@field parts? fun(params: table): opcost.RewritePart[] in place of `run`, for a rewrite that works at several stages
---@field description? string
---@field params? table<string, any> each parameter's default, which also gives its type
---@field choices? table<string, table> by parameter: a list of its only values, with other words for them as keys
---@field stage? opcost.Stage one with none runs just before "runtime"

---A name, a path, the rewrite itself, or a text with a name.
---@alias opcost.RewriteSource string|opcost.Rewrite|opcost.RewriteFunction|{ name: string, source: string }

---@class opcost.GraphTensor
---@field name string
---@field dtype string
---@field shape? integer[] nil is an unknown rank, and a negative dim is unknown
---@field assumed_shape? integer[] in which an unknown dim has the size that it is counted with
---@field rank? integer
---@field known boolean its rank and all its dims are
---@field value? number[]
---@field holds? opcost.TensorSpec[]
---@field elements integer an unknown dim counts as 1
---@field bytes integer
---@field bits integer of one element
---@field absent boolean
---@field weight boolean it is known before the run
---@field parameter boolean it is stored, and counts among the model's `params`
---@field producer? opcost.GraphNode nil for an input or a stored weight
---@field consumers opcost.GraphNode[] a new list on each read
---@field sole_consumer? opcost.GraphNode the only node that reads it, unless it is an output
---@field outer? opcost.GraphTensor for an input of a body: the owner's input that it is, at least on the first trip
---@field body integer the number of the body that it is in; 0 for the main graph
---@field no_gradient boolean the file says that it is frozen, or made under no_grad
---@field is_read boolean by a node, or as an output
---@field is_argument boolean it is an input of a body, and has the type that the body's owner gives it
---@field is_output boolean of the model, or of the body that it is in

---@class opcost.GraphNode
---@field name string
---@field type string
---@field domain string
---@field dialect string
---@field opset integer
---@field scope? string
---@field device? string
---@field phase? string
---@field origin? opcost.GraphNode the node that a rewrite derived it from
---@field runs? integer how often it runs, with the trips of the loops around it; nil for a node that this rewrite added
---@field stream? string
---@field attrs table a copy, without the op's defaults
---@field inputs opcost.GraphTensor[]
---@field outputs opcost.GraphTensor[]
---@field family? string a node that this rewrite added has none
---@field macs integer of one run
---@field geometry? table a copy, without its operands
---@field operands table<string|integer, opcost.GraphTensor> by role
---@field kind? string the geometry's `kind` or `computes`, with no copy made
---@field source? opcost.GraphTensor the input that has that role
---@field positions table<string|integer, integer> by role: the position of the input that has it
---@field viewed? opcost.GraphTensor the input that its first output is a view of
---@field overwritten? opcost.GraphTensor the input that it writes its first output into
---@field owner? opcost.GraphNode the loop or branch whose body it is in
---@field body integer the number of that body; 0 for the main graph
---@field inner opcost.GraphNode[] the nodes of its own bodies
---@field removed boolean
local GraphNode = {}

---@param position integer
---@return opcost.GraphTensor? # nil if it is absent
function GraphNode:input(position) end

---@param position integer
---@return opcost.GraphTensor? # nil if it is absent
function GraphNode:output(position) end

---@class opcost.NodeLabels
---@field scope? string|false
---@field device? string|false
---@field phase? string|false the part of a step that it is in, such as "backward"
---@field origin? opcost.GraphNode the node that it is derived from
---@field inaccurate? string|false why its figures are a guess
---@field stream? string|false the queue that it runs in, beside the others

---@class opcost.NodeChanges: opcost.NodeLabels
---@field attrs? table those that are not named stay

---@class opcost.CopiedNode: opcost.NodeLabels
---@field name? string
---@field inputs? (opcost.GraphTensor|false)[] false is an absent operand
---@field after? opcost.GraphNode
---@field before? opcost.GraphNode

---@class opcost.NewNode: opcost.NodeChanges, opcost.CopiedNode
---@field op string
---@field domain? string
---@field dialect? string "onnx" by default, in a model of any dialect
---@field opset? integer
---@field outputs? integer|(opcost.TensorSpec|opcost.GraphTensor|false)[] how many, or what each is like

---@class opcost.EditableGraph
local Graph = {}

---@return opcost.GraphNode[] # in the order in which they run; a body's come before their owner
function Graph:nodes() end

---@return opcost.GraphTensor[]
function Graph:inputs() end

---@return opcost.GraphTensor[]
function Graph:outputs() end

---@return opcost.GraphTensor[]
function Graph:parameters() end

---Adds a node, and infers its outputs.
---@param spec opcost.NewNode
---@return opcost.GraphNode
function Graph:add(spec) end

---Adds a node with the op, attributes and outputs of another, which is its `origin`.
---@param node opcost.GraphNode with no body
---@param spec? opcost.CopiedNode
---@return opcost.GraphNode
function Graph:copy(node, spec) end

---The new node has the old one's place, readers and name, and by default its inputs.
---@param node opcost.GraphNode
---@param spec opcost.NewNode
---@return opcost.GraphNode
function Graph:replace(node, spec) end

---@param node opcost.GraphNode which nothing may read once the rewrite ends
function Graph:remove(node) end

---@param spec opcost.TensorSpec with a name, a dtype and a shape
---@return opcost.GraphTensor
function Graph:add_input(spec) end

---@param spec opcost.TensorSpec with a name, a dtype and a shape
---@return opcost.GraphTensor
function Graph:add_weight(spec) end

---A weight that is no parameter, such as an optimiser's state.
---@param spec opcost.TensorSpec with a name, a dtype and a shape
---@return opcost.GraphTensor
function Graph:add_buffer(spec) end

---@param spec opcost.TensorSpec with a dtype, a shape and perhaps a value
---@return opcost.GraphTensor
function Graph:add_constant(spec) end

---@param node opcost.GraphNode
---@param position integer|string or a role
---@param tensor opcost.GraphTensor|false
function Graph:set_input(node, position, tensor) end

---What read `old` now reads `new`, but for the node that makes `new`. A function may add several nodes that read `old`.
---@param old opcost.GraphTensor
---@param new opcost.GraphTensor|fun(old: opcost.GraphTensor): opcost.GraphTensor
---@return opcost.GraphTensor new
function Graph:redirect(old, new) end

---@param tensors opcost.GraphTensor[]
function Graph:set_outputs(tensors) end

---@param target opcost.GraphNode|opcost.GraphTensor
---@param changes opcost.NodeChanges|opcost.TensorSpec
function Graph:set(target, changes) end

---Infers the node's outputs again, from the inputs that it has now.
---@param node opcost.GraphNode
function Graph:infer(node) end

---Adds to the table that cost rules read as `op.hints`. It lasts until the next rewrite.
---@param node opcost.GraphNode
---@param hints table<string, any>
function Graph:hint(node, hints) end

---Makes the nodes a region for a fusion rule with `grouped`. It lasts until the next rewrite.
---@param leader opcost.GraphNode has the kernel's time
---@param others opcost.GraphNode[]
function Graph:group(leader, others) end

---Gives a tensor, or what a variable holds, other dims. The nodes that make and read it keep the outputs that they
---have: their shape rules are not asked again, so an attribute that states the old size does no harm.
---@param tensor opcost.GraphTensor
---@param shape integer[] of its own rank
function Graph:resize(tensor, shape) end

---@param count integer how many devices the model is now spread over
function Graph:set_devices(count) end

---@param text string a sentence for the report; each is shown once
function Graph:note(text) end
