#include "device/cpu/tuner.h"

#include "protocol/host_abi.h"

#include <cstring>
#include <thread>

namespace heddle::cpu {

namespace {

using namespace std::chrono_literals;

constexpr Tuner::Duration worth_a_look_in_cache = 2ms;
constexpr std::size_t fewest_samples = 7;
constexpr std::size_t enough_samples = 63;
constexpr double clear_margin = 1.25;

/// A block's stack was sized for the first code, with more than this to spare.
constexpr std::uint64_t most_extra_stack = 4 << 20;

Tuner::Duration time_to_compile(const CompiledKernel& like) {
  return 25ms + like.object.size() * 3us;
}

std::uint64_t value_of(const ArgumentWord& word, const std::byte* arguments) {
  std::uint64_t value = 0;
  std::memcpy(&value, arguments + word.offset, word.bytes);
  return value;
}

} // namespace

/// Work for a background thread. It owns all that it uses, since the kernel may be unloaded first.
struct Tuner::Order {
  CompileService compiler;
  Bytes image_bytes;
  Digest image_digest;
  KernelInfo kernel;
  Variant variant;
  bool may_compile;
  Refinement choices;

  std::vector<std::pair<CompiledKernel, SharedObject>> results = {};
  std::atomic<bool> is_done = false;

  void run() {
    // Compiling takes a core from the program, so never take two.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    if (!fetch_rivals())
      results.clear();
    is_done = true;
  }

  bool fetch_rivals() {
    if (!variant.refinement.arguments.empty()) {
      if (!fetch())
        return false;
      choices = results.back().first.prospects;
    }
    for (bool Refinement::* choice : {&Refinement::second_width, &Refinement::other_prefetching}) {
      variant.refinement.*choice = true;
      if (choices.*choice && !fetch())
        return false;
      variant.refinement.*choice = false;
    }
    return true;
  }

  bool fetch() {
    const LinkedImage image{.bytes = image_bytes, .digest = image_digest};
    std::optional<CompiledKernel> compiled = compiler.recall(image, kernel, variant);
    if (!compiled && may_compile)
      if (Expected<CompiledKernel> made = compiler.compile(image, kernel, variant))
        compiled = *std::move(made);
    if (!compiled || compiled->backend != Backend::Simd)
      return false;
    Expected<SharedObject> object = SharedObject::load(compiled->object, host::entry_symbol);
    if (!object)
      return false;
    results.emplace_back(*std::move(compiled), *std::move(object));
    return true;
  }
};

Tuner::Tuner(const Code& first, const LinkedImage& image, Variant variant)
    : first_(first), image_(image), variant_(std::move(variant)) {}

Tuner::Contest* Tuner::find_contest(const std::byte* arguments) {
  for (Contest& contest : std::span(contests_).first(contest_count_))
    if (std::ranges::all_of(contest.arguments, [&](const ArgumentWord& word) {
          return value_of(word, arguments) == word.value;
        }))
      return &contest;
  return nullptr;
}

Tuner::Choice Tuner::choose(const std::byte* arguments) {
  Contest* contest = find_contest(arguments);
  if (const Code* winner = contest ? contest->winner.load() : nullptr)
    return {winner, false};
  if (!contest && is_finished_)
    return {&first_, false};

  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock)
    return {&first_, false};
  if (!contest && !is_finished_) {
    observe(arguments);
    if (!order_)
      place_order();
    if (order_ && order_->is_done)
      collect_order();
    contest = find_contest(arguments);
  }
  return {contest ? contest->rivals[random_() % contest->rivals.size()].code : &first_, true,
          contest};
}

void Tuner::record(const Choice& choice, std::uint64_t blocks, Duration time) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock)
    return;
  if (!choice.contest) {
    heat_ += time;
    return;
  }
  Contest& contest = *choice.contest;
  const auto rival = std::ranges::find(contest.rivals, choice.code, &Rival::code);
  if (rival == contest.rivals.end())
    return;
  const double block_time = double(time.count()) / blocks;
  rival->block_times.insert(std::ranges::upper_bound(rival->block_times, block_time), block_time);
  judge(contest);
}

void Tuner::observe(const std::byte* arguments) {
  if (steady_arguments_) {
    std::erase_if(*steady_arguments_, [&](const ArgumentWord& word) {
      return value_of(word, arguments) != word.value;
    });
    return;
  }
  steady_arguments_.emplace();
  for (const ArgumentWord& word : first_.compiled.prospects.arguments)
    if (const std::uint64_t value = value_of(word, arguments); value <= word.value)
      steady_arguments_->push_back({word.offset, word.bytes, value});
}

void Tuner::place_order() {
  is_finished_ = steady_arguments_->empty() && !first_.compiled.prospects.has_choices();
  const bool is_eager = first_.device.runtime.settings().tuning == Tuning::Always;
  const bool may_compile = is_eager || heat_ >= time_to_compile(first_.compiled);
  if (is_finished_ || !(may_compile || (heat_ >= worth_a_look_in_cache && !has_looked_in_cache_)))
    return;
  has_looked_in_cache_ = true;
  Variant variant = variant_;
  variant.refinement.arguments = *steady_arguments_;
  order_ = std::make_shared<Order>(first_.device.runtime.compiler(),
                                   may_compile ? copy_bytes(image_.bytes) : Bytes(), image_.digest,
                                   first_.kernel, variant, may_compile, first_.compiled.prospects);
  if (is_eager)
    return order_->run();
  try {
    std::thread([order = order_] { order->run(); }).detach();
  } catch (const std::system_error&) {
    is_finished_ = true;
  }
}

void Tuner::collect_order() {
  const std::shared_ptr<Order> order = std::exchange(order_, nullptr);
  if (order->results.empty()) {
    is_finished_ = order->may_compile;
    return;
  }
  Contest& contest = contests_[contest_count_];
  contest.arguments = order->variant.refinement.arguments;
  for (auto& [compiled, object] : order->results)
    if (compiled.stack_bytes <= first_.compiled.stack_bytes + most_extra_stack &&
        compiled.shared_bytes <= first_.compiled.shared_bytes)
      contest.rivals.push_back({&codes_.emplace_back(first_.device, first_.kernel, first_.variables,
                                                     std::move(compiled), std::move(object))});
  contest.rivals.push_back({&first_});
  is_finished_ = ++contest_count_ == most_contests;
  heat_ = {};
  has_looked_in_cache_ = false;
}

/// By quartiles, since a thread may lose its core in the middle of any sample. A rival that is
/// clearly slower drops out early.
void Tuner::judge(Contest& contest) {
  const auto samples = [](const Rival& rival) { return rival.block_times.size(); };
  const std::size_t fewest = samples(*std::ranges::min_element(contest.rivals, {}, samples));
  if (fewest < fewest_samples)
    return;
  const auto quartile = [&](const Rival& rival, unsigned which) {
    return rival.block_times[samples(rival) * which / 4];
  };
  const Rival& leader = *std::ranges::min_element(
      contest.rivals, {}, [&](const Rival& rival) { return quartile(rival, 2); });
  const Code* fastest = leader.code;
  const double bound = clear_margin * quartile(leader, 3);
  std::erase_if(contest.rivals, [&](const Rival& rival) { return quartile(rival, 1) > bound; });
  if (contest.rivals.size() == 1 || fewest >= enough_samples)
    contest.winner = fastest;
}

} // namespace heddle::cpu
