# Defines the target LibTorch from the folder CAIRN_LIBTORCH: a conda prefix, the official zip or pip's torch/.
# Torch's own CMake package would also ask for protobuf and the CUDA toolkit, and Cairn builds without both.

set(torch_header "${CAIRN_LIBTORCH}/include/torch/headeronly/version.h")
if(NOT EXISTS "${torch_header}" OR NOT EXISTS "${CAIRN_LIBTORCH}/lib/libtorch_cpu.so")
    message(FATAL_ERROR "${CAIRN_LIBTORCH} does not hold LibTorch 2.11 or later. Set CAIRN_LIBTORCH to the folder "
                        "with lib/libtorch_cpu.so in it, or leave it unset and let ./dev build fetch one.")
endif()
file(READ "${torch_header}" torch_defines)
string(REGEX MATCH "MAJOR ([0-9]+).*TORCH_VERSION_MINOR ([0-9]+)" torch_match "${torch_defines}")
if("${CMAKE_MATCH_1}.${CMAKE_MATCH_2}" VERSION_LESS 2.11)
    message(FATAL_ERROR "${CAIRN_LIBTORCH} holds LibTorch ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}; Cairn needs 2.11 or later.")
endif()

# LibTorch is at the same place whether Cairn is built or installed. The programs look there too, for its C++ library.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/cairn;$ORIGIN/../lib/cairn-engine")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
file(CREATE_LINK "${CAIRN_LIBTORCH}/lib" "${PROJECT_BINARY_DIR}/lib/cairn" SYMBOLIC)

add_library(LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch INTERFACE "${CAIRN_LIBTORCH}/include")
target_link_libraries(LibTorch INTERFACE "${CAIRN_LIBTORCH}/lib/libtorch_cpu.so" "${CAIRN_LIBTORCH}/lib/libc10.so")
target_link_options(LibTorch INTERFACE "LINKER:-rpath-link,${CAIRN_LIBTORCH}/lib")
if(EXISTS "${CAIRN_LIBTORCH}/lib/libstdc++.so.6")
    # conda-forge's build needs its own, newer, C++ library.
    target_link_libraries(LibTorch INTERFACE "${CAIRN_LIBTORCH}/lib/libstdc++.so.6")
endif()
if(EXISTS "${CAIRN_LIBTORCH}/lib/libtorch_cuda.so")
    # No symbol of it is named, but loading it registers the CUDA kernels.
    target_link_libraries(LibTorch INTERFACE
        -Wl,--push-state,--no-as-needed "${CAIRN_LIBTORCH}/lib/libtorch_cuda.so" -Wl,--pop-state "${CAIRN_LIBTORCH}/lib/libc10_cuda.so")
    find_package(CUDAToolkit)
endif()

# Cairn's parallel steps must share LibTorch's OpenMP runtime, or two pools of threads would fight for the cores.
file(GLOB openmp "${CAIRN_LIBTORCH}/lib/libgomp*.so*")
list(APPEND openmp -lgomp)
list(GET openmp 0 cairn_openmp)
target_link_libraries(LibTorch INTERFACE "${cairn_openmp}")

# For a program that loads the engine on first use. It starts with that runtime all the same: muParser brings the system's,
# and whichever comes first is the one that OpenBLAS gets.
function(cairn_load_engine_late program)
    add_dependencies(${program} cairn_engine)
    target_link_options(${program} PRIVATE "LINKER:--push-state,--no-as-needed,${cairn_openmp},--pop-state")
endfunction()
