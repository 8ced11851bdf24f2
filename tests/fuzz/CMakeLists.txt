# These link only with Clang. run.sh builds them, and the libraries under them, with the sanitizers on.
add_executable(checkpoint_fuzzer EXCLUDE_FROM_ALL checkpoint_fuzzer.cpp ../checkpoint/exercise.cpp)
target_link_libraries(checkpoint_fuzzer PRIVATE cairn_checkpoint)
target_link_options(checkpoint_fuzzer PRIVATE -fsanitize=fuzzer)
add_executable(source_fuzzer EXCLUDE_FROM_ALL source_fuzzer.cpp)
target_link_libraries(source_fuzzer PRIVATE cairn_network)
target_link_options(source_fuzzer PRIVATE -fsanitize=fuzzer)
