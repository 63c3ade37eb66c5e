# The checkout's own hosts of the library. They are not installed.
add_executable(example_choose examples/choose.c)
target_link_libraries(example_choose PRIVATE opcost::opcost)

foreach(name api edit rebind)
  add_executable(bench_${name} EXCLUDE_FROM_ALL bench/speed/${name}.c)
  target_link_libraries(bench_${name} PRIVATE opcost::opcost)
endforeach()
