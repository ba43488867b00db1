#pragma once

#include "protocol/host_abi.h"
#include "runtime/segment.h"
#include "support/bytes.h"
#include "support/error.h"

#include <memory>

namespace heddle::cpu {

/// A shared object, loaded from memory so that it matters not where the cache is mounted.
class SharedObject {
public:
  static Expected<SharedObject> load(ByteView contents, const char* entry_symbol);

  template <class Function> Function* entry() const { return reinterpret_cast<Function*>(entry_); }
  bool holds_code_at(std::uintptr_t address) const { return code_.holds(address); }
  std::uint64_t offset_of(std::uintptr_t address) const { return address - code_.load_address; }

  /// The linker puts them, and the tables that point to them, on either side of the code.
  host::Bounds constants() const {
    return {code_.load_address, code_.end_of_file - code_.load_address};
  }

private:
  struct Close {
    void operator()(void* handle) const;
  };

  std::unique_ptr<void, Close> handle_;
  void* entry_ = nullptr;
  Segment code_;
};

} // namespace heddle::cpu
