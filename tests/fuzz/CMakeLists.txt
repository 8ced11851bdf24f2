# Links only with Clang. run.sh builds it, and the libraries under it, with the sanitizers on.
add_executable(checkpoint_fuzzer EXCLUDE_FROM_ALL checkpoint_fuzzer.cpp ../checkpoint/exercise.cpp)
target_link_libraries(checkpoint_fuzzer PRIVATE cairn_checkpoint)
target_link_options(checkpoint_fuzzer PRIVATE -fsanitize=fuzzer)
