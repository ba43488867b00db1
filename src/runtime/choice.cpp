#include "runtime/choice.h"

#include "support/log.h"

#include <algorithm>

namespace heddle {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

class Chooser {
public:
  Chooser(Runtime& runtime, std::span<const DeviceProvider> providers)
      : runtime_(runtime), providers_(providers) {}

  void add_discrete_gpus(const DeviceProvider& provider) {
    Expected<Devices> found = provider.open(runtime_);
    if (!found) {
      // Someone who has a GPU should learn why the program is not using it.
      if (found.error().code != ErrorCode::NotFound)
        log_once(fmt::format("passing over {}: {}", name_of(provider.kind), found.error().message));
      return;
    }
    for (unsigned index = 0; index < found->size(); ++index)
      if (const DeviceProperties& gpu = (*found)[index]->properties();
          !gpu.integrated && gpu.obstacle.empty())
        chosen.push_back({{provider.kind, index}, std::move((*found)[index])});
  }

  Status add(const DeviceSelector& selector) {
    Devices& found = *HEDDLE_TRY(open(selector));
    const unsigned first = selector.index.value_or(0);
    if (first >= found.size())
      return refuse(selector, fmt::format("this machine has {} such devices", found.size()));
    const std::size_t before = chosen.size();
    for (unsigned index = first; index < (selector.index ? first + 1 : found.size()); ++index)
      if (found[index]->properties().obstacle.empty())
        chosen.push_back({{selector.kind, index}, std::move(found[index])});
    if (chosen.size() == before)
      return refuse(selector, found[first]->properties().obstacle);
    return {};
  }

  std::vector<ChosenDevice> chosen;

private:
  static tl::unexpected<Error> refuse(const DeviceSelector& selector, std::string_view reason) {
    return user_error(ErrorCode::InvalidDevice, "HEDDLE_DEVICE names '{}', but {}", selector.text(),
                      reason);
  }

  /// Devices that are opened together may share things, so a provider is opened again only for a
  /// device that is named twice.
  Expected<Devices*> open(const DeviceSelector& selector) {
    const auto provider = std::ranges::find(providers_, selector.kind, &DeviceProvider::kind);
    if (provider == providers_.end()) {
      std::string choices;
      for (const DeviceProvider& other : providers_)
        choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name_of(other.kind));
      return refuse(selector, "this build of Heddle has no such device; it has " + choices);
    }
    Devices& devices = opened_[selector.kind];
    if (!selector.index || *selector.index >= devices.size() || !devices[*selector.index]) {
      Expected<Devices> found = provider->open(runtime_);
      if (!found)
        return refuse(selector, found.error().message);
      devices = *std::move(found);
    }
    return &devices;
  }

  Runtime& runtime_;
  std::span<const DeviceProvider> providers_;
  std::map<DeviceKind, Devices> opened_;
};

} // namespace

Expected<std::vector<ChosenDevice>> choose_devices(Runtime& runtime,
                                                   std::span<const DeviceProvider> providers) {
  Chooser chooser(runtime, providers);
  for (const DeviceSelector& selector : runtime.settings().devices)
    HEDDLE_TRY(chooser.add(selector));
  for (const DeviceProvider& provider : providers)
    if (chooser.chosen.empty() && provider.offers_default)
      chooser.add_discrete_gpus(provider);
  if (chooser.chosen.empty())
    HEDDLE_TRY(chooser.add({.kind = providers.front().kind}));
  return std::move(chooser.chosen);
}

} // namespace heddle
