// What the checker looks for, and what instrumented code tells it.
#pragma once

#include "support/error.h"
#include "support/source_location.h"

#include <array>
#include <string_view>
#include <vector>

namespace heddle {

enum class Check : std::uint8_t {
  OutOfBounds,
  UseAfterFree,
  Misaligned,
  HostPointer,
  Leak,
  Uninitialised,
  Race,
  DivergentBarrier,
  BadWarpMask,
  Undefined,
  Fault,
};

inline constexpr auto check_names = std::to_array<std::string_view>(
    {"out-of-bounds", "use-after-free", "misaligned", "host-pointer", "leak", "uninitialised",
     "race", "divergent-barrier", "bad-warp-mask", "undefined", "fault"});

inline std::string_view name_of(Check check) {
  return check_names[static_cast<std::size_t>(check)];
}

struct CheckSet {
  std::uint16_t bits = 0;

  /// Names with commas between. "memory" stands for the first five, and "all" for all.
  static Expected<CheckSet> parse(std::string_view list);

  bool empty() const { return bits == 0; }
  /// Whether it has any of them.
  bool has(std::same_as<Check> auto... checks) const {
    return (... || (bits >> static_cast<unsigned>(checks) & 1));
  }

  bool tests_addresses() const {
    return has(Check::OutOfBounds, Check::UseAfterFree, Check::Misaligned, Check::HostPointer);
  }
  /// Whether the history of each byte is kept.
  bool tracks_memory() const { return has(Check::Race, Check::Uninitialised); }
  bool tracks_values() const { return has(Check::Uninitialised, Check::BadWarpMask); }
  bool tracks_meetings() const {
    return tracks_values() || has(Check::Race, Check::DivergentBarrier);
  }
};

/// Why a value means nothing, or 0 if it is sound. Code makes one by adding 1 to the number of a
/// site; the runtime's own start at `first_shared_taint`.
using Taint = std::uint32_t;
inline constexpr Taint first_shared_taint = 1 << 24;

/// A place where code calls the checker. A probe passes an address, a value and a taint, and gets a
/// taint back; each kind says which it uses.
struct Site {
  enum class Kind : std::uint8_t {
    // These run every time.
    Read,         ///< Address. Gives the taint of what was read.
    Write,        ///< Address, the first 8 bytes, taint.
    Update,       ///< An atomic operation on the old value: address, the operand's taint.
    Fence,        ///< Nothing.
    ReachBarrier, ///< Nothing.
    PassBarrier,  ///< Gives 1 if all the block's shared memory holds sound values, else 0.
    ReachWarp,    ///< The lane to read as address, the mask as value, the operand's taint.
    PassWarp,     ///< Gives the taint of the result.
    Allocate,     ///< The result of malloc, and the size as value.
    Deallocate,   ///< Address.

    // These run only when something seems wrong.
    Stray,    ///< An address that is misaligned, or apart from its base, which is the value.
    Overrun,  ///< An offset, as address, outside a variable or misaligned in it.
    Branch,   ///< The taint of a condition.
    Address,  ///< The taint of an address.
    Overflow, ///< The operands, as address and value; likewise for the next two.
    DivisionByZero,
    Shift,

    Declaration, ///< Never runs. It names the taint of a local variable that is yet to be written.
  };

  /// How far a fence or an atomic operation publishes the thread's earlier work.
  enum class Release : std::uint8_t { Nowhere, Block, Device };

  Kind kind = Kind::Read;
  std::uint32_t frame = 0;
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;
  bool writes = false;
  bool is_strong = false;     ///< Atomic or volatile.
  bool is_assignment = false; ///< Of a number, and not part of copying a struct with its padding.
  bool orders_memory = false; ///< For ReachWarp.
  Release release = Release::Nowhere;
  std::string subject = {};        ///< The variable of an Overrun; the sign of an Overflow.
  std::uint64_t subject_bytes = 0; ///< The variable's size; how much of a Write is its value.
};

/// A line of source, in a tree of inlined calls.
struct Frame {
  SourceLocation location;
  std::uint32_t caller = 0;
};

struct SiteTable {
  std::vector<Site> sites;
  std::vector<Frame> frames; ///< The first stands for none.

  /// Innermost first.
  std::vector<SourceLocation> stack_of(const Site& site) const;
};

/// A return address in host code.
struct HostFrame {
  std::string file;
  std::uint64_t offset = 0;
};

/// One of the things that a finding speaks of, and where in the program it is.
struct Trace {
  std::string heading;
  std::vector<SourceLocation> frames = {};
  std::vector<HostFrame> host_frames = {}; ///< Yet to be turned into `frames`.
};

/// A checked process keeps a list of these, encoded, in a file for `heddle check` to read.
struct Finding {
  Check kind = Check::Fault;
  std::string summary;
  std::vector<Trace> traces = {};
  bool is_note = false;
  std::uint64_t count = 1;
};

} // namespace heddle
