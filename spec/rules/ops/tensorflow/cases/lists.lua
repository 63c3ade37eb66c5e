-- Tensor lists, optionals, tensor arrays and stacks. Only joining or cutting their elements copies anything.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local const, free, node = kit.const, kit.free, kit.node

local ITEM, ITEM_SHAPE, ITEM_BYTES = "f32[2,3]", "i32[2]={2,3}", 6 * 4
local STACKED, JOINED = "f32[4,2,3]", "f32[8,3]"
local INDEX, INDICES, LENGTHS = "i32[]={1}", "i32[4]={0,1,2,3}", "i64[4]={2,2,2,2}"
local ELEMENT = { element_dtype = "float32" }

---A list's value is its length.
local function list_of(length) return ("variant[]<%s>={%d}"):format(ITEM, length) end

local LIST, SOME_LIST = list_of(4), "variant[]"

---An op that copies that many elements.
local function copies(count, row)
  return kit.merge(row, { ops = 0, read = count * ITEM_BYTES, written = count * ITEM_BYTES })
end

local FLOAT32, FLOW, HANDLE = { dtype = "float32" }, "f32[]", "resource[2]"
local ARRAY = { dtype = "float32", element_shape = kit.tensor(ITEM) }

---A graph with an array of 4 elements, whose flow is `full` once they are written.
local function on_array(line, attrs)
  local last = node(line, attrs)
  return kit.graph({ "stacked: " .. STACKED }, {
    const("size", "i32[]={4}"),
    const("index", INDEX),
    const("indices", INDICES),
    node("array, empty = TensorArrayV3(size)", ARRAY),
    "full = TensorArrayScatterV3(array, indices, stacked, empty)",
    last,
  }, last.outputs)
end

local STACK = kit.graph({ "item: " .. ITEM, "size: i32[]={-1}" }, {
  node("stack = StackV2(size)", { elem_type = "float32" }),
  "pushed = StackPushV2(stack, item)",
  node("popped = StackPopV2(stack)", { elem_type = "float32" }),
}, { "pushed", "popped" })

return kit.rows {
  free { { "EmptyTensorList", "TensorListReserve" }, { ITEM_SHAPE, "i32[]={4}" }, ELEMENT, gives = { SOME_LIST } },
  free { "TensorListSetItem", { LIST, INDEX, ITEM }, gives = { LIST } },
  free { "TensorListGetItem", { LIST, INDEX, ITEM_SHAPE }, ELEMENT, gives = { ITEM } },
  free { "TensorListPushBack", { LIST, ITEM }, gives = { list_of(5) } },
  free { "TensorListPopBack", { LIST, ITEM_SHAPE }, ELEMENT, gives = { list_of(3), ITEM } },
  free { "TensorListResize", { LIST, "i32[]={2}" }, gives = { list_of(2) } },
  free { "TensorListConcatLists", { LIST, list_of(3) }, ELEMENT, gives = { list_of(7) } },
  free { "TensorListLength", { LIST }, gives = { "i32[]={4}" } },
  free { "TensorListElementShape", { LIST }, { shape_type = "int32" }, gives = { ITEM_SHAPE } },

  copies(4, { "TensorListFromTensor", { STACKED, ITEM_SHAPE }, gives = { LIST } }),
  copies(4, { "TensorListScatter", { STACKED, INDICES, ITEM_SHAPE }, gives = { SOME_LIST } }),
  copies(4, { "TensorListScatterV2", { STACKED, INDICES, ITEM_SHAPE, "i32[]={6}" }, gives = { list_of(6) } }),
  copies(4, { "TensorListScatterIntoExistingList", { LIST, STACKED, INDICES }, gives = { SOME_LIST } }),
  copies(4, { "TensorListSplit", { JOINED, ITEM_SHAPE, LENGTHS }, gives = { LIST } }),
  copies(4, { "TensorListStack", { LIST, ITEM_SHAPE }, ELEMENT, gives = { STACKED } }),
  copies(3, { "TensorListGather", { LIST, "i32[3]", ITEM_SHAPE }, ELEMENT, gives = { "f32[3,2,3]" } }),
  copies(4, { "TensorListConcat", { LIST }, kit.merge(ELEMENT, { element_shape = kit.tensor(ITEM) }),
    gives = { JOINED, "i64[4]" } }),
  copies(4, { "TensorListConcatV2", { LIST, ITEM_SHAPE, "i64[0]" }, ELEMENT, gives = { JOINED, "i64[4]" } }),

  free { "OptionalFromValue", { ITEM }, gives = { "variant[]" } },
  free { "OptionalNone", {}, gives = { "variant[]" } },
  free { "OptionalHasValue", { "variant[]" }, gives = { "bool[]" } },
  free { "OptionalGetValue", { "variant[]" }, { output_types = { "float32" }, output_shapes = { kit.tensor(ITEM) } },
    gives = { ITEM } },

  free { "TensorArrayV3", { "i32[]={4}" }, ARRAY, gives = { HANDLE, FLOW } },
  free { "TensorArrayGradV3", { HANDLE, FLOW }, { source = "g" }, gives = { HANDLE, FLOW } },
  free { "TensorArrayGradWithShape", { HANDLE, FLOW, "i32[1]={5}" }, { source = "g" }, gives = { HANDLE, FLOW } },
  free { "TensorArrayWriteV3", { HANDLE, INDEX, ITEM, FLOW }, gives = { FLOW } },
  free { "TensorArrayCloseV3", { HANDLE }, gives = {} },
  free { "TensorArrayReadV3", graph = on_array("y = TensorArrayReadV3(array, index, full)", FLOAT32),
    gives = { ITEM } },
  free { "TensorArraySizeV3", graph = on_array("y = TensorArraySizeV3(array, full)"), gives = { "i32[]={4}" } },
  copies(4, { "TensorArrayScatterV3", { HANDLE, INDICES, STACKED, FLOW }, gives = { FLOW } }),
  copies(4, { "TensorArraySplitV3", { HANDLE, JOINED, LENGTHS, FLOW }, gives = { FLOW } }),
  copies(4, { "TensorArrayGatherV3", graph = on_array("y = TensorArrayGatherV3(array, indices, full)", FLOAT32),
    gives = { STACKED } }),
  copies(4, { "TensorArrayConcatV3", graph = on_array("y, sizes = TensorArrayConcatV3(array, full)", FLOAT32),
    gives = { JOINED, "i64[4]" } }),

  free { "StackV2", graph = STACK, gives = { HANDLE } },
  free { "StackPushV2", graph = STACK, gives = { ITEM } },
  free { "StackPopV2", graph = STACK, gives = { ITEM } },
  free { "StackCloseV2", { HANDLE }, gives = {} },
}
