cmake_minimum_required(VERSION 3.16)
project(tree-sitter-mlir VERSION 0.1.0 DESCRIPTION "MLIR grammar for tree-sitter" LANGUAGES C)
include(GNUInstallDirs)

option(BUILD_SHARED_LIBS "Build a shared library" ON)
if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()

# As for other grammars, the library's version starts with tree-sitter's ABI version.
file(STRINGS src/parser.c abi REGEX "^#define LANGUAGE_VERSION " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+" abi "${abi}")

add_library(tree-sitter-mlir src/parser.c src/scanner.c)
target_include_directories(tree-sitter-mlir PRIVATE src INTERFACE bindings/c)
set_target_properties(tree-sitter-mlir PROPERTIES
  C_STANDARD 11
  POSITION_INDEPENDENT_CODE ON
  SOVERSION "${abi}.${PROJECT_VERSION_MAJOR}")

# Relative paths keep the pkg-config file true wherever the installation is moved.
file(RELATIVE_PATH INCLUDEDIR_FROM_LIBDIR
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(bindings/c/tree-sitter-mlir.pc.in tree-sitter-mlir.pc @ONLY)

install(TARGETS tree-sitter-mlir)
install(DIRECTORY bindings/c/tree_sitter TYPE INCLUDE)
install(DIRECTORY queries/ DESTINATION "${CMAKE_INSTALL_DATADIR}/tree-sitter/queries/mlir")
install(FILES "${PROJECT_BINARY_DIR}/tree-sitter-mlir.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
