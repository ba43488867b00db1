#include "runtime/print.h"

#include <gtest/gtest.h>

namespace heddle {
namespace {

std::string printed(const char* format, const auto& arguments) {
  return format_print(format, reinterpret_cast<const std::byte*>(&arguments)).text;
}

TEST(Print, ReadsEachArgumentAtItsNaturalAlignment) {
  const struct {
    int first = -1;
    double second = 2.5;
    int third = 'c';
    long long fourth = 1LL << 40;
    const char* fifth = "text";
    int sixth = 0x1ff;
  } arguments;
  EXPECT_EQ(printed("%+04d|%.2f|%c|%llx|%-6.3s|%hhu", arguments),
            "-001|2.50|c|10000000000|tex   |255");
}

TEST(Print, TakesWidthAndPrecisionFromArguments) {
  const std::array arguments{5, 3, 7, -3, -1, 8};
  EXPECT_EQ(printed("%*.*d|%*.*d|", arguments), "  007|8  |");
}

TEST(Print, CopiesWhatIsNotAConversion) {
  EXPECT_EQ(printed("100%% %n %5y %d %", 4), "100% %n %5y 4 %");
}

TEST(Print, HasNoLimitOnLength) { EXPECT_EQ(printed("%5000d", 1), std::string(4999, ' ') + "1"); }

} // namespace
} // namespace heddle
