find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
find_library(LIBCSV csv REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

cairn_add_library(cairn_data)
target_include_directories(cairn_data SYSTEM PRIVATE "${FAST_FLOAT_INCLUDE}")
target_link_libraries(cairn_data PUBLIC cairn_base PRIVATE Qt6::Core PkgConfig::LIBZIP "${LIBCSV}")
target_link_libraries(cairn_data PRIVATE Qt6::Gui jpeg png z)
