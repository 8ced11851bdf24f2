# The programs load it on first use and link no LibTorch themselves, so an ATen call anywhere else fails to link.
cairn_add_library(cairn_engine SHARED)
set_target_properties(cairn_engine PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cairn-engine" INSTALL_RPATH "$ORIGIN/../cairn")
target_link_libraries(cairn_engine PUBLIC cairn_train LibTorch)
target_compile_options(cairn_engine PRIVATE -fno-semantic-interposition)
# It has a private copy of what it uses of the static libraries, which hold no state that it could disagree about.
target_link_options(cairn_engine PRIVATE "LINKER:--exclude-libs,ALL" "LINKER:-Bsymbolic-functions" "LINKER:-z,defs")
set_property(SOURCE fusion/team.cpp PROPERTY COMPILE_OPTIONS -fopenmp)

if(CAIRN_FUSION)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
    target_link_libraries(cairn_engine PRIVATE PkgConfig::HIGHWAY)
    set_property(SOURCE fusion/kernels/none.cpp PROPERTY HEADER_FILE_ONLY ON)
else()
    set_property(SOURCE fusion/kernels/kernels.cpp PROPERTY HEADER_FILE_ONLY ON)
endif()

if(CUDAToolkit_FOUND)
    set_property(SOURCE step_list.cpp PROPERTY COMPILE_DEFINITIONS CAIRN_CUDA_GRAPHS)
    target_include_directories(cairn_engine SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
