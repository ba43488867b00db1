#include "protocol/image.h"
#include "protocol/encoding.h"
#include "protocol/messages.h"

#include <gtest/gtest.h>

namespace heddle {
namespace {

Image sample_image() {
  return {
      .kernels =
          {{.symbol = "_Z1kPi", .source_name = "k", .parameters = {{0, 8}}, .argument_bytes = 8}},
      .variables = {{.symbol = "self", .size = 8, .alignment = 8, .relocations = {{.addend = -4}}}},
      .bitcode = copy_bytes(bytes_of("code"))};
}

TEST(Encoding, IsLittleEndianWithCountsAndIndices) {
  const std::pair<std::uint16_t, std::variant<bool, std::string>> value(0x0102, std::string("hi"));
  EXPECT_EQ(text_of(encode(value)), std::string_view("\2\1\1\2\0\0\0\0\0\0\0hi", 13));
  EXPECT_EQ(decode<std::remove_const_t<decltype(value)>>(encode(value)), value);
}

TEST(Encoding, RefusesTooFewBytesOrTooMany) {
  Bytes bytes = encode(Request(CompileRequest{.image = Bytes(5), .kernel = "k"}));
  ASSERT_TRUE(decode<Request>(bytes));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(decode<Request>(ByteView(bytes).first(size))) << size;
  bytes.emplace_back();
  EXPECT_FALSE(decode<Request>(bytes));
  EXPECT_FALSE(decode<Bytes>(encode(std::uint64_t{1} << 60)));
}

TEST(Image, SurvivesARoundTrip) {
  for (const bool relocatable : {false, true}) {
    Image image = sample_image();
    image.relocatable = relocatable;
    const Bytes bytes = write_image(image);
    EXPECT_EQ(is_relocatable(bytes), relocatable);
    const Image read = read_image(bytes).value();
    EXPECT_EQ(read.variables.at(0).relocations.at(0).addend, -4);
    EXPECT_EQ(write_image(read), bytes);
  }
}

TEST(Image, IsRefusedWhenCutShortOrChanged) {
  const Bytes intact = write_image(sample_image());
  for (std::size_t index = 0; index < intact.size(); ++index) {
    EXPECT_FALSE(read_image(ByteView(intact).first(index))) << index;
    Bytes changed = intact;
    changed[index] ^= std::byte{0x80};
    const bool reserved = index / 4 == offsetof(ImageHeader, reserved) / 4;
    EXPECT_EQ(read_image(changed).has_value(), reserved) << index;
  }
}

TEST(Image, IsRefusedWhenATablePointsOutOfRange) {
  Image image = sample_image();
  image.variables[0].relocations[0].target = 1;
  EXPECT_FALSE(read_image(write_image(image)));
  image = sample_image();
  image.kernels[0].parameters[0].offset = 1;
  EXPECT_FALSE(read_image(write_image(image)));
}

} // namespace
} // namespace heddle
