find_package(PkgConfig REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

cairn_add_library(cairn_experiment)
target_link_libraries(cairn_experiment PUBLIC cairn_train cairn_data PRIVATE Qt6::Core PkgConfig::TOML)
