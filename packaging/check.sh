#!/usr/bin/env bash
# check.sh BUILD [WAYS...]: installs opcost in each way that a user can, in a scratch folder, and holds what the
# command and the example hosts say there to what they say in BUILD.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset OPCOST_PATH PYTHONPATH LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4 CMAKE_BUILD_TYPE
export CMAKE_GENERATOR=Ninja
examples=$root/examples

fail() { echo "$*" >&2 && exit 1; }
quietly() { "$@" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"$'\n'"failed: $*"; }
same() { [[ $2 == "$3" ]] || fail "$1: expected"$'\n'"$2"$'\n'"but got"$'\n'"$3"; }

exports() { nm --dynamic --defined-only --format=just-symbols "$1" | sort; }
needs() { objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }'; }
lua_in() {
  LUA_PATH="$1/share/lua/5.4/?.lua;$1/share/lua/5.4/?/init.lua;;" LUA_CPATH="$1/lib/lua/5.4/?.so;;" lua5.4 "${@:2}"
}

# The jobs. They take the top of a tree, a Python, and the command.
lua_job() { lua_in "$1" "$examples/largest_batch.lua" "$examples/resnet50.onnx" 10; }
python_job() { "$@" "$examples/devices.py" "$examples/resnet50.onnx" 8 h100 t4; }
command_job() { "$@" estimate "$examples/resnet50.onnx" --dim batch=8 --format html | cksum; }

c_answer=$("$build/example_choose")
lua_answer=$(lua_job "$build")
python_answer=$(python_job env PYTHONPATH="$build/python" python3)
command_answer=$(command_job "$build/opcost")

# Every installed Lua file loads, each in a state of its own.
check_lua_files() {
  local file name count=0
  while read -r file; do
    name=${file%.lua}
    name=${name%/init}
    quietly lua_in "$1" -e "require('${name//\//.}')"
    count=$((count + 1))
  done < <(cd "$1/share/lua/5.4" && find opcost -name '*.lua')
  ((count > 0)) || fail "no Lua file is installed"
}

check_module() {
  local module=$1/lib/lua/5.4/opcost/core.so rules
  same "the module's exports" luaopen_opcost_core "$(exports "$module")"
  [[ $(needs "$module") != *lua* ]] || fail "the module links a Lua"
  rules=$(lua_in "$1" -e 'setmetatable(_G, { __newindex = function(_, name) error("it sets " .. name) end })
    print(require("opcost").new():search_path()[1])')
  [[ $rules == "$1"/* ]] || fail "the module's rules are outside its tree, in $rules"
  same "the Lua host" "$lua_answer" "$(lua_job "$1")"
  check_lua_files "$1"
}

check_library() {
  local declared
  declared=$(cpp -P "$2/opcost_lua.h" | grep -oP '\bopcost_\w+(?=\()' | sort)
  same "the library's exports" "$declared" "$(exports "$1/libopcost.so")"
  same "the SONAME" libopcost.so.1 "$(objdump -p "$1/libopcost.so" | awk '$1 == "SONAME" { print $2 }')"
}

check_pkg_config() {
  local -x PKG_CONFIG_PATH=$1/pkgconfig
  local flags
  read -ra flags < <(pkg-config --cflags --libs opcost)
  quietly cc "$examples/choose.c" "${flags[@]}" -o shared_host
  same "a pkg-config host" "$c_answer" "$(LD_LIBRARY_PATH=$1 ./shared_host)"
  read -ra flags < <(pkg-config --cflags --libs --static opcost)
  quietly cc "$examples/choose.c" "${flags[@]/#-lopcost/-l:libopcost.a}" -o static_host
  same "a static pkg-config host" "$c_answer" "$(OPCOST_PATH=$(pkg-config --variable=rulesdir opcost) ./static_host)"
}

# Builds packaging/host in the folder `host`, with the given CMake arguments.
build_host() {
  rm -rf host
  quietly cmake -S "$root/packaging/host" -B host -DEXAMPLES="$examples" "$@"
  quietly cmake --build host
  same "a CMake host" "$c_answer" "$(host/shared_host)"
  [[ $(needs host/static_host) != *opcost* ]] || fail "the static host needs the shared library"
}

check_tree() {
  local libraries file
  libraries=$(dirname "$(find "$1" -name libopcost.so)")
  for file in share/man/man1/opcost.1 share/doc/opcost/{copyright,docs/embedding.md,examples/choose.c}; do
    [[ -f $1/$file ]] || fail "$file is not installed"
  done
  ! grep -rlIF -e "$root" -e "$build" "$1" || fail "those files name the checkout"
  same "the command" "$command_answer" "$(command_job "$1/bin/opcost")"
  echo 'os.exit(require("opcost.cli").main(arg))' >command.lua
  same "the command in stock Lua" "$command_answer" "$(command_job lua_in "$1" command.lua)"
  check_module "$1"
  check_library "$libraries" "$1/include"
  check_pkg_config "$libraries"
  build_host -DCMAKE_PREFIX_PATH="$1"
  same "a static CMake host" "$c_answer" "$(OPCOST_PATH=$(<host/rules_folder) host/static_host)"
}

# Prints the URL of a repository of the working tree, edits included.
repository() {
  if [[ ! -d repository ]]; then
    git init -q -b main repository
    (cd "$root" && git ls-files -z --cached --others --exclude-standard |
      tar -c --null --ignore-failed-read -T -) | tar -x -C repository
    git -C repository add -A
    git -C repository -c user.name=check -c user.email=check@example.invalid commit -q --no-gpg-sign -m snapshot
  fi
  echo "file://$scratch/repository"
}

way_moved() {
  quietly cmake --install "$build" --prefix "$scratch/installed"
  mv installed moved
  check_tree "$scratch/moved"
}

way_deb() {
  local package depends
  quietly cpack --config "$build/CPackConfig.cmake" -B deb
  depends=$(dpkg-deb --field deb/opcost_*.deb Depends)
  for package in libc6 libcminpack1 libcsv3 libjansson4 liblua5.4-0 libminizip1 libprotobuf-c1 libyajl2 \
    lua-argparse lua-filesystem zlib1g; do
    [[ $depends == *"$package"* ]] || fail "the package does not depend on $package: $depends"
  done
  dpkg-deb --extract deb/opcost_*.deb unpacked
  # Stock Lua's own search paths, as if that folder were the root.
  quietly lua5.4 -e 'package.path = package.path:gsub("/usr/", "unpacked/usr/")
    package.cpath = package.cpath:gsub("/usr/", "unpacked/usr/")
    require("opcost")'
  check_tree "$scratch/unpacked/usr"
}

way_fetch() {
  build_host -DGIT_URL="$(repository)"
  same "a static CMake host" "$c_answer" "$(host/static_host)"
  quietly cmake --install host --prefix "$scratch/bare"
  same "what a host installs unasked" bin "$(ls bare)"
  check_installed_host
  check_one_file
}

# The fetched source is out of reach meanwhile, so the hosts cannot be reading its rules.
without_source() {
  mv host/_deps/opcost-src hidden
  "$@"
  mv hidden host/_deps/opcost-src
}

check_installed_host() {
  quietly cmake host -DOPCOST_INSTALL=ON
  quietly cmake --build host
  quietly cmake --install host --prefix "$scratch/product"
  same "an installed host" "$c_answer" "$(without_source product/bin/shared_host)"
  same "an installed static host" "$c_answer" "$(without_source product/bin/static_host)"
}

check_one_file() {
  quietly cmake host -DOPCOST_EMBED_RULES=ON -DOPCOST_STATIC_DEPENDENCIES=ON
  quietly cmake --build host --target static_host list_devices
  mkdir alone
  cp host/static_host alone
  same "a host of one file" "$c_answer" "$(without_source alone/static_host)"
  same "the embedded devices" "$(basename -s .lua "$root"/rules/devices/*.lua | LC_ALL=C sort)" \
    "$(without_source host/list_devices)"
  same "what that file needs" "" "$(needs alone/static_host | grep -vE '^(lib[cm]\.so|ld-)' || true)"
}

# The spec that `opcost new` writes passes, with no variable set.
check_new_rules() {
  (cd "$(mktemp -d -p .)" && quietly "../$1" new mine && quietly busted)
}

way_rock() {
  git clone -q "$(repository)" clone
  # Unoptimised, to be quick.
  (cd clone && CMAKE_BUILD_TYPE=None quietly luarocks --lua-version 5.4 --tree "$scratch/rocks" make)
  rm -rf clone
  check_module "$scratch/rocks"
  same "the command" "$command_answer" "$(command_job rocks/bin/opcost)"
  check_new_rules rocks/bin/opcost
}

# Every library that a binary loads is the C library or is in the package, with its licence.
check_self_contained() {
  local outside
  outside=$(find "$1/lib" -name '*.so*' -exec ldd {} + | grep -F '=>' | grep -vF "=> $1/" | grep -vE '\slib[cm]\.so' || true)
  same "the libraries outside the Python package" "" "$outside"
  same "the licences of Lua and libcsv" 2 "$(find "$1/licences" -name 'liblua*' -o -name LGPL-2.1 | wc -l)"
}

way_pip() {
  quietly python3 -m venv venv
  quietly venv/bin/pip install --config-settings cmake.build-type=None "git+$(repository)" # unoptimised, to be quick
  check_self_contained "$(venv/bin/python -c 'import opcost; print(opcost.__path__[0])')"
  same "the command" "$command_answer" "$(command_job venv/bin/opcost)"
  same "the Python host" "$python_answer" "$(python_job venv/bin/python)"
  check_new_rules venv/bin/opcost
}

ways=("${@:2}")
((${#ways[@]})) || ways=(moved deb fetch rock pip)
for way in "${ways[@]}"; do
  declare -F "way_$way" >/dev/null || fail "unknown way '$way': the ways are moved, deb, fetch, rock and pip"
  "way_$way"
  echo "ok $way"
done
