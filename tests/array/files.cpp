// Files that are raw, damaged, or text as people save it. test_files.py has those of NumPy.
#include "common.h"
#include "harness/temporary_folder.h"

#include <csignal>
#include <fstream>
#include <sys/resource.h>

namespace {

using namespace std::string_literals;

class Files : public testing::Test {
protected:
  const std::filesystem::path& holding(const std::string& contents) {
    std::ofstream(path, std::ios::binary) << contents;
    return path;
  }
  std::string contents() const {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  const std::filesystem::path& npy_with(const std::string& header) {
    return holding("\x93NUMPY\1\0"s + char(header.size()) + '\0' + header);
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder.path() / "an array";
};

TEST_F(Files, RawBinaryHasNothingButItsElements) {
  save_raw(path, xp::asarray({1, 2, 3}));
  EXPECT_EQ(contents(), "\1\0\0\0\2\0\0\0\3\0\0\0"s);
  EXPECT_VALUES(load_raw(path, xp::int32), {1, 2, 3});
  EXPECT_VALUES(load_raw(path, xp::int32, {3}, {.rows = slice({}, {}, -2)}), {3, 1});
  EXPECT_VALUES(load_raw(path, xp::uint16, {1}, {.offset = 3, .big_endian = true}), {2});
  EXPECT_REFUSED("no whole number of rows of 8 bytes", load_raw(path, xp::int64));
}

TEST_F(Files, AShortReadSaysWhatIsWantedAndWhatIsPresent) {
  EXPECT_REFUSED("800 bytes are wanted from offset 0, and 400 are present",
                 load_raw(holding(std::string(400, 'x')), xp::int64, {100}));
}

TEST_F(Files, SlicesComeFromBeyondFourGigabytes) {
  constexpr Index count = 1 << 20;
  const Index offsets[] = {3, (Index{1} << 32) + 1};
  std::ofstream file(path, std::ios::binary); // The rest is a hole.
  for (const Index offset : offsets) {
    file.seekp(offset);
    for (Index k = offset; k < offset + count; ++k)
      file.put(char(k % 251));
  }
  file.close();
  resize_file(path, Index{5} << 30);
  for (const Index offset : offsets) {
    Array target = xp::full(3 * count, 255, xp::uint8);
    target(slice(count, 2 * count)) =
        load_raw(path, xp::uint8, {-1}, {.rows = slice(offset, offset + count)});
    const std::vector<std::uint8_t> found = target.to_vector<std::uint8_t>();
    EXPECT_EQ(found[count], offset == 3 ? 3 : 124);
    for (Index k = 0; k < 3 * count; ++k)
      ASSERT_EQ(found[k], k / count == 1 ? (offset + k - count) % 251 : 255);
  }
}

TEST_F(Files, ADamagedNpyIsRefusedBeforeAnythingIsAllocated) {
  const auto fields = [](const std::string& type, const std::string& shape) {
    return "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }";
  };
  const xp::Usage cost = cost_of([&] {
    EXPECT_REFUSED("8000000000 bytes are wanted",
                   xp::load(npy_with(fields("'<f8'", "(1000000000,)"))));
    EXPECT_REFUSED("more than 2^58",
                   xp::load(npy_with(fields("'<f8'", "(4294967296, 4294967296)"))));
    EXPECT_REFUSED("an extent should come before \"-1",
                   xp::load(npy_with(fields("'<f8'", "(-1,)"))));
    EXPECT_REFUSED("the type \"|O\"", xp::load(npy_with(fields("'|O'", "(1,)"))));
    EXPECT_REFUSED("records", xp::load(npy_with(fields("[('a', '<f8')]", "(1,)"))));
    EXPECT_REFUSED("damaged header", xp::load(npy_with("{'descr': '<f8'}")));
    EXPECT_REFUSED("the limit is 65535", xp::load(holding("\x93NUMPY\2\0\xff\xff\xff\xff"s)));
    EXPECT_REFUSED("version 9", xp::load(holding("\x93NUMPY\x09\0\0\0"s)));
    EXPECT_REFUSED("not a .npy file", xp::load(holding("")));
    EXPECT_REFUSED(".npz", xp::load(holding("PK\3\4....")));
    EXPECT_REFUSED("No such file", xp::load(folder.path() / "absent"));
    EXPECT_REFUSED("not a regular file", xp::load(folder.path()));
  });
  EXPECT_EQ(cost.allocations, 0);

  save(path, xp::arange(3));
  const std::string whole = contents();
  for (std::size_t length = 6; length < whole.size(); ++length)
    EXPECT_REFUSED("too short", xp::load(holding(whole.substr(0, length))));
}

TEST_F(Files, AFailedSaveLeavesTheOldFileAndNothingElse) {
  const Array large = xp::zeros(1 << 18).wait();
  holding("old");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{1 << 16, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_REFUSED("File too large", save(path, large));
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(contents(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, SavingFollowsALinkAndKeepsPermissions) {
  permissions(holding("old"), std::filesystem::perms(0640));
  create_symlink(path, folder.path() / "link");
  save_raw(folder.path() / "link", xp::asarray({'n', 'e', 'w'}));
  EXPECT_EQ(contents(), "new");
  EXPECT_EQ(status(path).permissions(), std::filesystem::perms(0640));
}

TEST_F(Files, TextIsReadAsPeopleSaveIt) {
  for (const std::string text :
       {"1.5,2\n3,-4\n", "1.5,2\r\n3,-4", "1.5,2\r3,-4\r", "\uFEFF1.5;2\n3;-4\n", "1.5\t2\n3\t-4\n",
        "  1.5   2\n 3 -4 \n", "1.5, 2\n\n,\n3, -4\n\n",
        "Results for 2024\n\"a, b\",c\n\"1.5\",+2\n3,-4e0\n", "# made by hand\n1.5,2,\n3,-4,\n",
        "sep=;\nx;y\n1.5;2\n3;-4\n"}) {
    SCOPED_TRACE(text);
    const Array table = xp::load_text(holding(text));
    EXPECT_EQ(table.shape(), xp::Shape(2, 2));
    EXPECT_VALUES(table, {1.5, 2, 3, -4});
  }
  EXPECT_VALUES(xp::load_text(holding("1,5;2\n"), {.decimal = ','}), {1.5, 2});
  EXPECT_VALUES(xp::load_text(holding("2023,2024\n1,2\n"), {.skip_rows = 1}), {1, 2});
  EXPECT_VALUES(isnan(xp::load_text(holding("1,,3\n4,5,nan\n"))), {0, 1, 0, 0, 0, 1});
  EXPECT_VALUES(isnan(xp::load_text(holding("x,y\n1,\n2,\n"))), {0, 1, 0, 1});
  EXPECT_VALUES(xp::load_text(holding("\f\n1 2\n\f\n")), {1, 2});
  EXPECT_VALUES(xp::load_text(holding("x,y\n1,2,\n")), {1, 2});
  EXPECT_EQ(xp::load_text(holding("9007199254740993"), {.dtype = xp::int64}).item<Index>(),
            9007199254740993);
}

TEST_F(Files, DoubtfulTextIsRefusedByLine) {
  EXPECT_REFUSED(":1: \"1,5\" is not a float64; see the options decimal",
                 xp::load_text(holding("1,5;2,5\n3,5;4,5\n")));
  EXPECT_REFUSED(":1: \"oops\"", xp::load_text(holding("1,oops\n3,4\n")));
  EXPECT_REFUSED(":2: \"#DIV/0!\"", xp::load_text(holding("1,2\n#DIV/0!,4\n")));
  EXPECT_REFUSED(":2: \"#N/A\"", xp::load_text(holding("x\n#N/A\n3\n")));
  EXPECT_REFUSED(":3: this row has 1 fields, but the first has 2",
                 xp::load_text(holding("1,2\r\n\r\n3\r\n")));
  EXPECT_REFUSED("\"256\" is not a uint8", xp::load_text(holding("256\n"), {.dtype = xp::uint8}));
  EXPECT_REFUSED("not text in UTF-8", xp::load_text(holding("\xff\xfe"
                                                            "1\0"s)));
  EXPECT_REFUSED("holds no numbers", xp::load_text(holding("a,b\n")));
}

} // namespace
