find_package(PkgConfig REQUIRED)
pkg_check_modules(RUN_LIBRARIES REQUIRED IMPORTED_TARGET libisal)

cairn_add_library(cairn_run)
target_link_libraries(cairn_run
    PUBLIC cairn_experiment cairn_checkpoint
    PRIVATE Qt6::Core PkgConfig::RUN_LIBRARIES "${LIBCSV}")
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")
