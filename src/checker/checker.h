#pragma once

#include "checker/findings.h"
#include "checker/history.h"
#include "checker/regions.h"
#include "checker/releases.h"
#include "checker/turnstile.h"
#include "runtime/runtime.h"

#include <mutex>

namespace heddle::checker {

/// Where a Taint came from.
struct Source {
  Check kind;
  std::vector<Trace> traces;
};

/// What `heddle check` keeps in a program, for all its devices.
class Checker {
public:
  /// Null unless the settings ask for checks. It lasts as long as the process, at whose end it
  /// looks for leaks.
  static Checker* of(Runtime& runtime);

  void add_region(ByteView memory, std::string name, bool starts_unwritten);
  void free_region(const std::byte* start);
  void free_heap();

  const CheckedKernel& adopt(std::string name, SiteTable table, host::Bounds constants);
  /// One kernel may leave the address of its constants, as in a table of virtual functions, for
  /// another. Empty if no kernel has any there.
  host::Bounds constants_at(std::uint64_t address);
  void note_fault(const std::string& message);

  /// `key` stands for the source, which is described only if it is new.
  Taint taint_for(std::pair<std::uintptr_t, std::uintptr_t> key,
                  const std::function<Source()>& describe);
  const Source& source_of(Taint taint);

  const CheckSet checks;
  Findings findings;
  RegionMap regions;
  StreamOrder streams;

  /// While memory is tracked, whatever runs holds this. It guards the shadows and what follows.
  Turnstile turnstile;
  History history;
  Releases releases;

private:
  explicit Checker(Runtime& runtime);
  [[gnu::destructor]] static void finish();
  void report_leaks();

  Runtime& runtime_;
  std::mutex mutex_;
  std::deque<CheckedKernel> kernels_;
  std::vector<host::Bounds> constants_;
  std::deque<Source> sources_;
  std::map<std::pair<std::uintptr_t, std::uintptr_t>, Taint> taints_;
};

} // namespace heddle::checker
