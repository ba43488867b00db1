#include "runtime/settings.h"
#include "device/cpu/device.h"

#include <gtest/gtest.h>

namespace heddle {
namespace {

/// Changes a variable of the environment for a while. Null unsets it.
class Setting {
public:
  Setting(const char* variable, const char* value) : variable_(variable) {
    if (const char* old = std::getenv(variable))
      old_ = old;
    set(value);
  }
  ~Setting() { set(old_ ? old_->c_str() : nullptr); }

private:
  void set(const char* value) const {
    value ? ::setenv(variable_, value, 1) : ::unsetenv(variable_);
  }

  const char* variable_;
  std::optional<std::string> old_;
};

Expected<std::unique_ptr<Runtime>> runtime_with(const char* variable, const char* value) {
  const Setting setting(variable, value);
  Settings settings = HEDDLE_TRY(Settings::from_environment());
  return Runtime::create(std::move(settings), cpu_device_providers());
}

std::string complaint_about(const char* variable, const char* value) {
  const auto runtime = runtime_with(variable, value);
  return runtime ? "" : runtime.error().message;
}

TEST(Settings, ChooseDevicesInOrder) {
  EXPECT_EQ(runtime_with("HEDDLE_DEVICE", "").value()->devices().size(), 1U);
  const std::unique_ptr<Runtime> both = runtime_with("HEDDLE_DEVICE", "reference,cpu").value();
  ASSERT_EQ(both->devices().size(), 2U);
  EXPECT_EQ(both->devices()[0]->properties().name,
            both->devices()[1]->properties().name + " (reference)");
}

TEST(Settings, QuoteAnUnknownDeviceAndListTheChoices) {
  for (const std::string word : {"acc", "junk_gpu", "99", "cpu:0", "cuda:", "cuda:-1", "CPU", ""}) {
    const std::string complaint = complaint_about("HEDDLE_DEVICE", ("cpu," + word).c_str());
    EXPECT_NE(complaint.find("'" + word + "'; the choices are cpu, reference"), std::string::npos)
        << word;
  }
}

TEST(Settings, SayWhenThisBuildLacksADevice) {
  EXPECT_EQ(complaint_about("HEDDLE_DEVICE", "cuda:99"),
            "HEDDLE_DEVICE names 'cuda:99', but this build of Heddle has no such device; it has "
            "cpu, reference");
}

TEST(Settings, RefuseBadValues) {
  for (const char* variable : {"HEDDLE_THREADS", "HEDDLE_CPU", "HEDDLE_STRICT", "HEDDLE_TUNE"})
    for (const char* value : {"-1", "2x", "99999999999", "avx"})
      EXPECT_TRUE(
          complaint_about(variable, value).starts_with(fmt::format("{} is '{}'", variable, value)));
  EXPECT_FALSE(runtime_with("HEDDLE_THREADS", "0"));
}

TEST(Settings, ReachTheDevice) {
  EXPECT_EQ(runtime_with("HEDDLE_THREADS", "7").value()->devices()[0]->properties().processors, 7U);
  EXPECT_EQ(runtime_with("HEDDLE_CPU", "sse4").value()->settings().instruction_set,
            InstructionSet::Sse4);
  EXPECT_TRUE(runtime_with("HEDDLE_STRICT", "1").value()->settings().strict);
}

TEST(Settings, FindTheCacheFolder) {
  const Setting home("HOME", "/home/ada");
  const Setting no_choice("HEDDLE_CACHE", nullptr);
  const Setting no_caches("XDG_CACHE_HOME", nullptr);
  EXPECT_EQ(DiskCache::default_folder(), "/home/ada/.cache/heddle");
  const Setting caches("XDG_CACHE_HOME", "/caches");
  EXPECT_EQ(DiskCache::default_folder(), "/caches/heddle");
  const Setting choice("HEDDLE_CACHE", "/mine");
  EXPECT_EQ(DiskCache::default_folder(), "/mine");
}

} // namespace
} // namespace heddle
