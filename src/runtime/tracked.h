#pragma once

#include <mutex>
#include <unordered_set>

namespace heddle {

/// A base for objects whose addresses programs hold as handles, so that a bad one can be refused.
template <class T> class Tracked {
public:
  /// Null unless a live T is at `address`.
  static T* find(const void* address) {
    const std::scoped_lock lock(all().mutex);
    return all().addresses.contains(address) ? static_cast<T*>(const_cast<void*>(address))
                                             : nullptr;
  }

  Tracked(const Tracked&) = delete;
  Tracked& operator=(const Tracked&) = delete;

private:
  friend T;

  struct All {
    std::mutex mutex;
    std::unordered_set<const void*> addresses;
  };

  static All& all() {
    static All& all = *new All; // Static destructors may still want it.
    return all;
  }

  Tracked() {
    const std::scoped_lock lock(all().mutex);
    all().addresses.insert(static_cast<T*>(this));
  }
  ~Tracked() {
    const std::scoped_lock lock(all().mutex);
    all().addresses.erase(static_cast<T*>(this));
  }
};

} // namespace heddle
