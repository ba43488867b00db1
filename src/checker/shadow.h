#pragma once

#include "protocol/checks.h"

#include <memory>

namespace heddle::checker {

/// Logical time. While memory is tracked only one block runs at once, so one counter serves all.
using Epoch = std::uint64_t;

/// One access, in a word that compares as its time does.
struct Stamp {
  static constexpr unsigned site_shift = 5, thread_shift = 20, epoch_shift = 30;
  static constexpr std::uint64_t writes_bit = 1, strong_bit = 2;
  static constexpr std::uint64_t thread_bits = 1023 << thread_shift;
  static constexpr std::uint32_t unknown_site = (1 << (thread_shift - site_shift)) - 1;
  static constexpr Epoch last_epoch = ~Epoch() >> epoch_shift;

  static Stamp at(Epoch epoch) { return {epoch << epoch_shift}; }
  static Stamp of(Epoch epoch, std::uint32_t site, bool writes, bool is_strong) {
    return {at(epoch).bits | std::min(site, unknown_site) << site_shift |
            (writes ? writes_bit : 0) | (is_strong ? strong_bit : 0)};
  }
  Stamp by(std::uint64_t thread) const { return {bits | thread << thread_shift}; }
  /// For a read of less than a cell, of which only the first byte is remembered.
  Stamp of_byte(std::uint64_t byte) const { return {bits | (byte + 1) << 2}; }

  Epoch epoch() const { return bits >> epoch_shift; }
  std::uint32_t thread() const { return (bits & thread_bits) >> thread_shift; }
  std::uint32_t site() const { return bits >> site_shift & unknown_site; }
  bool writes() const { return bits & writes_bit; }
  bool is_strong() const { return bits & strong_bit; }

  /// Whether the two make a race, unless something orders them.
  bool conflicts_with(Stamp other) const {
    return ((bits | other.bits) & writes_bit) && !(bits & other.bits & strong_bit);
  }

  /// What is left of it in the part of a cell that starts at `first`.
  Stamp within(unsigned first, unsigned bytes) const {
    const unsigned byte = (bits >> 2 & 7) - 1;
    if (byte == ~0U)
      return *this;
    return byte - first < bytes ? Stamp{bits & ~std::uint64_t{7 << 2}}.of_byte(byte - first)
                                : Stamp();
  }

  std::uint64_t bits = 0;
};

/// What is remembered of up to 4 bytes. Two accesses that nothing orders stand for all such: a
/// later write can hardly be ordered after both the first and the latest, and not the rest.
struct Cell {
  Stamp& write;
  Stamp& first;  ///< A read, or an atomic write that could not take the place of `write`.
  Stamp& latest; ///< Another, which did not come after `first`.
};

/// The cells of an allocation. They are made a page at a time when first needed, and become finer
/// in a page where something writes less than a word.
class Shadow {
public:
  static constexpr std::uint64_t page_bytes = 4096;

  /// Each member of its cells has an array of its own, so that a warp's are tested as vectors.
  struct Page {
    std::array<Stamp, 3> summary{}; ///< Stands for every cell until there are some.
    std::vector<Stamp> stamps;
    std::vector<Taint> taints; ///< One for each cell, if any has had one.
    std::uint32_t cells = 0;
    unsigned shift = 2; ///< A cell is for 2 to this power bytes.

    Cell whole() { return {summary[0], summary[1], summary[2]}; }
    Cell cell(std::size_t index) {
      return {stamps[index], stamps[index + cells], stamps[index + 2 * cells]};
    }
  };

  explicit Shadow(std::uint64_t bytes = 0) : bytes_(bytes) {}

  Page& page_at(std::uint64_t offset) {
    if (pages_.empty())
      pages_.resize((bytes_ + page_bytes - 1) / page_bytes);
    return pages_[offset / page_bytes];
  }

  /// The page, with cells that fit an access to part of it.
  Page& page_for(std::uint64_t offset, std::uint64_t bytes, bool writes) {
    Page& page = page_at(offset);
    if (page.cells == 0 || (writes && ((offset | bytes) & ((1U << page.shift) - 1)) != 0))
      refine(page, offset, writes ? offset | bytes : 0);
    return page;
  }

  /// Makes room for a taint in each of a page's cells.
  void allow_taints(Page& page) {
    page.taints.resize(page.cells);
    has_had_taints_ = true;
  }

  /// Whether each byte was written at `born` or later, and none has had a taint.
  bool is_sound(Stamp born);

private:
  void refine(Page& page, std::uint64_t offset, std::uint64_t edges) const;

  std::uint64_t bytes_;
  std::vector<Page> pages_;
  bool has_had_taints_ = false;
  Stamp born_;
  std::uint64_t written_bytes_ = 0; ///< This many at the start are known to be, since `born_`.
};

} // namespace heddle::checker
