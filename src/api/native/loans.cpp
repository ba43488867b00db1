// Lending the program's own memory to a device.
#include "api/native/bridge.h"
#include "api/native/storage.h"
#include "runtime/relay.h"
#include "support/log.h"

#include <map>

namespace heddle::native {
namespace {

/// A device works on the memory in place if it can, and otherwise on a mirror.
class Loan {
public:
  Loan(std::span<std::byte> memory, Device device, Site site)
      : memory_(memory), device_(device_of(device)) {
    AllocationTable& allocations = session().runtime().allocations();
    if (!allocations.add({.start = memory.data(),
                          .size = memory.size(),
                          .kind = MemoryKind::Pinned,
                          .origin = Allocation::Origin::Registered,
                          .device = &device_}))
      detail::refuse("part of this memory is already borrowed or registered; borrow the whole once",
                     site);
    if (device_.pin(memory))
      return;
    allocations.remove(memory.data());
    mirror_ = detail::allocate({1, 1, memory.size()}, 1,
                               {.device = device, .zeroed = false, .site = site});
    take(copy_now(device_, flat_copy(mirror_.get(), memory.data(), memory.size())), site);
  }

  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  ~Loan() {
    if (!mirror_ && session().runtime().allocations().remove(memory_.data()))
      device_.unpin(memory_);
  }

  bool covers(std::span<std::byte> part) const {
    return part.data() >= memory_.data() &&
           part.data() + part.size() <= memory_.data() + memory_.size();
  }

  bool serves(const heddle::Device& device) const {
    return &device == &device_ || (!mirror_ && device.properties().shares_host_memory);
  }

  std::byte* on_device(std::byte* address) const {
    return mirror_ ? mirror_.get() + (address - memory_.data()) : address;
  }

  /// No work still uses the part.
  void write_back(std::span<std::byte> part) const {
    if (!mirror_)
      return;
    if (const Status copied =
            copy_now(device_, flat_copy(part.data(), on_device(part.data()), part.size()));
        !copied)
      log_once("borrowed memory keeps its old contents: " + copied.error().message);
  }

private:
  std::span<std::byte> memory_;
  heddle::Device& device_;
  detail::Storage mirror_;
};

/// Buffers that borrow the same memory share a loan, so that each sees what the others write.
class Loans {
public:
  static Loans& get() {
    static Loans& loans = *new Loans;
    return loans;
  }

  /// Null if the runtime knows the memory by other means.
  std::shared_ptr<Loan> open(std::span<std::byte> memory, Device device, Site site) {
    const std::scoped_lock lock(mutex_);
    const auto next = by_end_.upper_bound(memory.data());
    if (next != by_end_.end() && next->second.start < memory.data() + memory.size()) {
      const std::shared_ptr<Loan>& loan = next->second.loan;
      if (!loan->covers(memory) || !loan->serves(device_of(device)))
        detail::refuse("this memory is already borrowed in part, or by another device", site);
      return loan;
    }
    if (const std::optional<Allocation> known = allocation_at(memory.data(), site)) {
      if (memory.size() > known->bytes_from(memory.data()))
        detail::refuse(fmt::format("cannot borrow {} bytes where an allocation has {} left",
                                   memory.size(), known->bytes_from(memory.data())),
                       site);
      return nullptr;
    }
    const auto loan = std::make_shared<Loan>(memory, device, site);
    by_end_.emplace(memory.data() + memory.size(), Entry{memory.data(), loan});
    return loan;
  }

  void close(std::shared_ptr<Loan>& loan, std::byte* address) {
    const std::scoped_lock lock(mutex_);
    loan.reset();
    if (const auto entry = by_end_.upper_bound(address); entry->second.loan.use_count() == 1)
      by_end_.erase(entry);
  }

private:
  struct Entry {
    std::byte* start;
    std::shared_ptr<Loan> loan;
  };

  std::mutex mutex_;
  std::map<std::byte*, Entry> by_end_;
};

} // namespace

detail::Storage detail::borrow_bytes(const void* start, Shape<3> shape, std::size_t element_bytes,
                                     bool is_writable, const Options& options) {
  const std::span memory(static_cast<std::byte*>(const_cast<void*>(start)),
                         size_in_bytes(shape, element_bytes, options.site));
  if (memory.empty())
    return nullptr;
  require(start != nullptr, "cannot borrow from a null pointer", options.site);
  std::shared_ptr<Loan> loan =
      Loans::get().open(memory, choose_stream(options).device(), options.site);
  std::byte* address = loan ? loan->on_device(memory.data()) : memory.data();
  return {address, unless_forked([loan = std::move(loan), memory, is_writable](std::byte*) mutable {
            std::ignore = session().synchronize_all();
            if (!loan)
              return;
            if (is_writable)
              loan->write_back(memory);
            Loans::get().close(loan, memory.data());
          })};
}

} // namespace heddle::native
