#!/usr/bin/env bash
# usage: run.sh BUILD SECONDS [READER...]
# Fuzzes the readers side by side. BUILD/corpus/READER keeps what each has learnt, and takes any further seeds.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$1 seconds=$2 readers=("${@:3}")
((${#readers[@]})) || readers=(wire disk text mlir records pt2 measurements)

# The binary seeds are the text ones, which are named NAME.MESSAGE.txtpb.
encode_seeds() {
  local seed name message schema
  for seed in "$here"/seeds/text/*; do
    name=$(basename "$seed" .txtpb) && message=${name#*.}
    schema=("--encode=oc_tf.$message" tensorflow.proto)
    [[ $message != ModelProto ]] || schema=("--encode=oc_onnx.$message" onnx.proto)
    protoc -I "$root/proto" "${schema[@]}" <"$seed" >"$build/corpus/wire/$name"
  done
  cp "$build"/corpus/wire/*.OpPerformanceList "$here"/seeds/text/*.OpPerformanceList.txtpb "$build/corpus/measurements"
}

# Models with fields that are too large to be copied from a file as they are: a weight, and a text.
encode_large_seeds() {
  local filler
  filler=$(printf '%017000d' 0)
  protoc -I "$root/proto" --encode=oc_onnx.ModelProto onnx.proto >"$build/corpus/disk/weight" <<<"
    ir_version: 10 opset_import { version: 20 } graph {
      initializer { name: 'w' data_type: 2 dims: 17000 raw_data: '$filler' }
      node { op_type: 'Abs' input: 'w' output: 'y' } output { name: 'y' } }"
  protoc -I "$root/proto" --encode=oc_tf.GraphDef tensorflow.proto >"$build/corpus/disk/text" <<<"
    node { name: 'x' op: 'Placeholder' attr { key: 'note' value { s: '$filler' } } }
    node { name: 'y' op: 'Relu' input: 'x' }"
  cp "$build"/corpus/wire/*.* "$build/corpus/disk"
}

# Lua is not instrumented, so the fuzzer cannot find by itself the ops and attributes that rules look for.
write_dictionary() {
  grep -rhoE '"[A-Za-z][A-Za-z0-9_.]{2,30}"' "$root/rules" "$root/src/read" | sort -u >"$build/words.dict"
  printf '"%s"\n' -1 65536 2147483648 4294967296 9223372036854775807 -9223372036854775808 1e308 nan >>"$build/words.dict"
}

# The engines keep what they load, which would set off a slow search for leaks after most inputs. One runs at the end.
fuzz() {
  local reader=$1 target=fuzz_model log=$build/$1.log folders=("$build/corpus/$1")
  [[ ! -f $here/$reader.c ]] || target=fuzz_$reader
  [[ ! -d $here/seeds/$reader ]] || folders+=("$here/seeds/$reader")
  TIMEFORMAT="$reader: %0R s, of which %0U s + %0S s on a processor"
  if time "$build/$target" -seed="${FUZZ_SEED:-1}" -max_total_time="$seconds" -max_len=20000 -timeout=60 \
    -print_funcs=0 -detect_leaks=0 -dict="$build/words.dict" -artifact_prefix="$build/$reader-" \
    "${folders[@]}" >"$log" 2>&1; then
    echo "$reader: $(tail -n 1 "$log")"
  else
    tail -n 60 "$log" >&2 && return 1
  fi
}

mkdir -p "$build"/corpus/{wire,disk,text,mlir,records,pt2,measurements}
encode_seeds
encode_large_seeds
write_dictionary
runs=() status=0
for reader in "${readers[@]}"; do
  fuzz "$reader" &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run" || status=1; done
exit $status
