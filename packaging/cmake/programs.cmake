# The checkout's own hosts of the library. They are not installed.
add_executable(example_choose examples/choose.c)
target_link_libraries(example_choose PRIVATE opcost::opcost)

add_executable(bench_api EXCLUDE_FROM_ALL bench/speed/api.c)
target_link_libraries(bench_api PRIVATE opcost::opcost)
