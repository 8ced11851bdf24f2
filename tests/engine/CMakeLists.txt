# Needs no Qt and no Python, so it also runs in the engine-only build.
add_executable(cairn-engine main.cpp autograd_oracle.cpp gradient_check.cpp dropout_check.cpp device_check.cpp
               engine_bench.cpp)
target_compile_options(cairn-engine PRIVATE -O0)
target_link_libraries(cairn-engine PRIVATE cairn_train LibTorch)
if(CAIRN_FUSION)
    target_compile_definitions(cairn-engine PRIVATE CAIRN_FUSION)
    target_link_libraries(cairn-engine PRIVATE PkgConfig::HIGHWAY)
endif()
add_test(NAME engine/gradients COMMAND cairn-engine check)
