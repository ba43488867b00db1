// Standing in for a CUDA toolkit, and keeping clear of a real one.
#pragma once

#include "tools/cc/options.h"

#include <map>

namespace heddle::cc {

/// The folder that has a toolkit's layout.
Path toolkit_folder();

/// The macros by which sources and CMake recognise nvcc.
Arguments nvcc_macros();

/// The answer to --version, in the form that build systems parse.
std::string version_text();

/// The settings that nvcc prints under -v, from which CMake learns how to compile and link.
std::string toolkit_settings(const Options& options);

/// Removes the folders and libraries of any CUDA toolkit from the options, so that Heddle's take
/// their place. Fails on a library of NVIDIA's for which Heddle has no stand-in.
Status avoid_real_toolkits(Options& options);

/// Fails if a file that Clang has read belongs to a toolkit, as one reached through a link may.
Status check_no_toolkit_headers(const Arguments& files);

/// The search paths in the environment, less any toolkit's folders.
std::map<std::string, std::string> search_paths_without_toolkits();

} // namespace heddle::cc
