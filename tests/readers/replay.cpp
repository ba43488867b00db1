// Runs a reader's cases as an ordinary test.
#include "readers/reader.h"

#include <gtest/gtest.h>

namespace heddle::readers {
namespace {

TEST(Reader, AcceptsOrRefusesEachCase) {
  const std::vector<Case> all = cases();
  ASSERT_FALSE(all.empty());
  for (const auto& [name, input, refusal] : all) {
    SCOPED_TRACE(name);
    const Status outcome = try_reading(input);
    const std::string message = outcome ? "" : outcome.error().message;
    if (refusal.empty())
      EXPECT_EQ(message, "");
    else
      EXPECT_PRED_FORMAT2(testing::IsSubstring, refusal, message);
  }
}

} // namespace
} // namespace heddle::readers
