find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DATA_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libexif libtiff-4>=4.5 libwebpdemux libxxhash libzip)
find_library(LIBCSV csv REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

cairn_add_library(cairn_data)
target_include_directories(cairn_data SYSTEM PRIVATE "${FAST_FLOAT_INCLUDE}")
target_link_libraries(cairn_data
    PUBLIC cairn_platform
    PRIVATE cairn_checkpoint Qt6::Core Qt6::Gui JPEG::JPEG PNG::PNG ZLIB::ZLIB PkgConfig::DATA_LIBRARIES "${LIBCSV}")
