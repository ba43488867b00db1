// Loading PTX, as far as its declarations go, and launches.
#include "fake.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

namespace fake {
namespace {

/// A module, and also its one kernel.
struct Module : Object {
  int version = 0;
  int target = 0;
  std::string entry;
  std::vector<std::size_t> parameter_sizes;
  int bound = 0; ///< From .maxntid.
  std::string table_name;
  std::size_t table_size = 0;
  Address table = 0;
  int dynamic_shared_limit = default_shared_bytes;

  int registers() const {
    return std::min(setting("FAKE_CUDA_REGISTERS", 32), registers_per_block / std::max(bound, 1));
  }
  int max_threads() const {
    return std::min(bound ? bound : 1024, registers_per_block / registers());
  }
};

/// From the release history in the PTX manual.
int newest_ptx_version() {
  const int cuda = setting("FAKE_CUDA_VERSION", 12080);
  return (cuda / 1000 - 4) * 10 + std::min(cuda % 1000 / 10, 8);
}

int first_ptx_version(int target) {
  return std::map<int, int>{{70, 60}, {75, 63}, {80, 70},  {86, 71},
                            {89, 78}, {90, 78}, {100, 86}, {120, 87}}
      .at(target);
}

/// Of a declaration that ends with, say, ".u64 name" or ".b8 name[24]".
std::size_t declared_size(const std::vector<std::string>& words) {
  const auto type = std::ranges::find_if(words, [](const std::string& word) {
    return word.size() > 2 && word[0] == '.' && std::isdigit(word[2]);
  });
  const std::size_t bracket = words.back().find('[');
  return std::stoul(type->substr(2)) / 8 *
         (bracket == std::string::npos ? 1 : std::stoul(words.back().substr(bracket + 1)));
}

void read_declarations(const char* ptx, Module& module) {
  std::istringstream text(ptx);
  for (std::string line; std::getline(text, line);) {
    std::istringstream code(line.substr(0, line.find("//")));
    std::vector<std::string> words;
    for (std::string word; code >> word;)
      words.push_back(word);
    if (words.size() < 2)
      continue;
    if (words[0] == ".version")
      module.version = std::stoi(words[1]) * 10 + (words[1].back() - '0');
    else if (words[0] == ".target")
      module.target = std::stoi(words[1].substr(std::strlen("sm_")));
    else if (words[0] == ".maxntid")
      module.bound = std::stoi(words[1]);
    else if (words[0] == ".visible" && words[1] == ".entry")
      module.entry = words[2].substr(0, words[2].find('('));
    else if (words[0] == ".param" && words.back().starts_with(module.entry + "_param_"))
      module.parameter_sizes.push_back(declared_size(words));
    else if (words[0] == ".visible" && words[1] == ".const") {
      module.table_name = words.back().substr(0, words.back().find('['));
      module.table_size = declared_size(words);
    }
  }
}

std::string hex_of(const void* bytes, std::size_t size) {
  std::string text;
  for (std::size_t index = 0; index < size; ++index)
    for (const int shift : {4, 0})
      text += "0123456789abcdef"[static_cast<const unsigned char*>(bytes)[index] >> shift & 15];
  return text;
}

/// The first int of each variable in the module's table.
std::string variables_of(const Module& module) {
  std::string text;
  for (std::size_t offset = 0; offset < module.table_size; offset += sizeof(Address)) {
    const Address variable =
        *reinterpret_cast<Address*>(resolve(module.table + offset, sizeof(Address)));
    require(is_known(variable), "a kernel's variables are in memory that the GPU can reach");
    text += " " + std::to_string(*reinterpret_cast<int*>(resolve(variable, sizeof(int))));
  }
  return text;
}

} // namespace

FAKE_ENTRY cuModuleLoadDataEx(Module** handle, const char* ptx, unsigned count, const int* options,
                              void** values) {
  const Call call;
  if (const char* complaint = std::getenv("FAKE_CUDA_JIT_ERROR")) {
    require(count == 2 && options[0] == 5 && options[1] == 6, "an error log comes with its size");
    std::snprintf(static_cast<char*>(values[0]), reinterpret_cast<std::size_t>(values[1]), "%s",
                  complaint);
    return invalid_ptx;
  }
  Module& module = *call.make<Module>();
  read_declarations(ptx, module);
  if (module.version > newest_ptx_version())
    return unsupported_ptx_version;
  if (module.target > call.gpu().capability || module.version < first_ptx_version(module.target))
    return invalid_ptx;
  if (module.table_size != 0)
    module.table = allocate(call.gpu(), Memory::Kind::Device, module.table_size);
  std::printf("fake: module of PTX %d for sm_%d\n", module.version, module.target);
  *handle = &module;
  return call.gpu().fault;
}

FAKE_ENTRY cuModuleUnload(Module* module) { return Call().destroy(module); }

FAKE_ENTRY cuModuleGetFunction(Module** function, Module* module, const char* name) {
  *function = module;
  return Call().own(module)->entry == name ? success : not_found;
}

FAKE_ENTRY cuModuleGetGlobal_v2(Address* address, std::size_t* size, Module* module,
                                const char* name) {
  if (Call().own(module)->table_name != name)
    return not_found;
  *address = module->table;
  *size = module->table_size;
  return success;
}

FAKE_ENTRY cuFuncGetAttribute(int* value, int attribute, Module* function) {
  Call().own(function);
  *value = std::map<int, int>{{0, function->max_threads()},
                              {3, 24},
                              {4, function->registers()},
                              {8, function->dynamic_shared_limit}}
               .at(attribute);
  return success;
}

FAKE_ENTRY cuFuncSetAttribute(Module* function, int attribute, int value) {
  Call().own(function);
  if (attribute == 9)
    return value >= -1 && value <= 100 ? success : invalid_value;
  if (attribute != 8 || value > max_shared_bytes)
    return invalid_value;
  function->dynamic_shared_limit = value;
  return success;
}

FAKE_ENTRY cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Module* function, int threads,
                                                       std::size_t /*dynamic_shared_bytes*/) {
  *blocks = registers_per_block / Call().own(function)->registers() / threads;
  return success;
}

FAKE_ENTRY cuLaunchKernel(Module* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          Stream* stream, void** parameters, void** extra) {
  const Call call;
  const std::shared_ptr<Module> module = call.own(function);
  require(!extra, "parameters come one way only");
  if (std::cmp_greater(shared, module->dynamic_shared_limit))
    return invalid_value;
  if (std::cmp_greater(block_x * block_y * block_z, module->max_threads()))
    return out_of_resources;
  std::string arguments;
  for (const std::size_t size : module->parameter_sizes)
    arguments += " " + hex_of(*parameters++, size);
  return call.submit(stream, [=, &gpu = call.gpu()] {
    std::printf("fake: launch on GPU %d of %ux%ux%u by %ux%ux%u, shared %u, arguments%s, "
                "variables%s\n",
                gpu.number, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared,
                arguments.c_str(), variables_of(*module).c_str());
    if (++driver().launches == setting("FAKE_CUDA_FAULTY_LAUNCH", 1))
      gpu.fault = setting("FAKE_CUDA_FAULT", success);
  });
}

FAKE_ENTRY cuLaunchCooperativeKernel(Module* function, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared, Stream* stream,
                                     void** parameters) {
  std::puts("fake: the next launch is cooperative");
  return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream,
                        parameters, nullptr);
}

} // namespace fake
