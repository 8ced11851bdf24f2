cmake_minimum_required(VERSION 3.22)
project(Cairn VERSION 0.1.0 LANGUAGES CXX)

option(CAIRN_ENGINE_ONLY "Build only the engine and its self-check, which need nothing but LibTorch" OFF)
option(CAIRN_FUSION "Build the fused CPU kernels, which need Highway" ON)
set(CAIRN_SANITIZERS "" CACHE STRING "What to give -fsanitize, such as address,undefined or thread")
set(CAIRN_LIBTORCH "${PROJECT_SOURCE_DIR}/.deps/libtorch" CACHE PATH "The folder that holds LibTorch's include and lib")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 sees overlapping copies in plain std::string concatenation.
    add_compile_options(-Wno-restrict)
endif()

if(CAIRN_SANITIZERS)
    set(CMAKE_CXX_FLAGS_RELEASE -O1)
    add_compile_options(-g1 -fno-omit-frame-pointer -fsanitize=${CAIRN_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${CAIRN_SANITIZERS})
endif()

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
endif()

find_package(Threads REQUIRED)
include(packaging/LibTorch.cmake)
if(NOT CAIRN_ENGINE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Test)
endif()

# A static library of every source below the current folder. Headers are included by their path from the root.
function(cairn_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
endfunction()

add_subdirectory(core)
if(NOT CAIRN_ENGINE_ONLY)
    add_subdirectory(widgets)
    add_subdirectory(app)
    include(packaging/Install.cmake)
endif()

enable_testing()
add_subdirectory(tests)
