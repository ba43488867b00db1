#include "runtime/compile_service.h"
#include "harness/temporary_folder.h"

#include <gtest/gtest.h>

#include <csignal>
#include <set>

namespace heddle {
namespace {

struct Compiling : testing::Test {
  Compiling() {
    std::filesystem::create_directories(installation.compile_program().parent_path());
    std::filesystem::create_symlink(MOCK_COMPILER, installation.compile_program());
    EXPECT_TRUE(write_file(installation.compiler_identity(), bytes_of("old")));
  }

  CompileService make_service() const { return {installation, processor, DiskCache(cache.path())}; }

  Expected<CompiledKernel> compile(CompileService& service, const std::string& kernel,
                                   const Variant& variant = {}) const {
    return service.compile(image, {.symbol = kernel, .source_name = kernel + "<int>"}, variant);
  }

  /// The process that compiled the kernel, for a new service or for an earlier one.
  std::uint64_t author(const std::string& kernel = "k", const Variant& variant = {}) const {
    CompileService service = make_service();
    return compile(service, kernel, variant).value().scratch_bytes;
  }

  TemporaryFolder root;
  TemporaryFolder cache;
  Installation installation{root.path()};
  Processor processor = Processor::host();
  LinkedImage image;
};

TEST_F(Compiling, ASecondRunUsesTheCache) {
  const std::uint64_t first = author();
  EXPECT_EQ(author(), first);
}

TEST_F(Compiling, WhateverAffectsTheCodeMissesTheCache) {
  std::set<std::uint64_t> authors{author(),
                                  author("other"),
                                  author("k", {.backend = Backend::Reference}),
                                  author("k", {.instruction_set = InstructionSet::Avx2}),
                                  author("k", {.specialisation = {.block = {32, 1, 1}}}),
                                  author("k", {.specialisation = {.compact = true}})};
  image.digest.low = 1;
  authors.insert(author());
  processor.identity.back() ^= 1;
  authors.insert(author());
  ASSERT_TRUE(write_file(installation.compiler_identity(), bytes_of("new")));
  authors.insert(author());
  EXPECT_EQ(authors.size(), 9U);
}

TEST_F(Compiling, ADamagedEntryIsCompiledAgain) {
  const std::uint64_t first = author();
  std::filesystem::resize_file(cache.files().at(0), 40);
  const std::uint64_t second = author();
  EXPECT_NE(second, first);
  EXPECT_EQ(author(), second);
}

TEST_F(Compiling, OneProcessServesManyRequestsAndIsReplacedIfKilled) {
  CompileService service = make_service();
  const auto process = static_cast<pid_t>(compile(service, "a").value().scratch_bytes);
  EXPECT_EQ(compile(service, "b").value().shared_bytes, 2U);
  ASSERT_EQ(::kill(process, SIGKILL), 0);
  EXPECT_EQ(compile(service, "c").value().shared_bytes, 1U);
}

TEST_F(Compiling, ACrashNamesTheKernelAndSparesTheNext) {
  CompileService service = make_service();
  const Expected<CompiledKernel> crashed = compile(service, "crash");
  ASSERT_FALSE(crashed);
  EXPECT_EQ(crashed.error().code, ErrorCode::CompilerCrashed);
  EXPECT_EQ(
      crashed.error().message,
      "cannot compile kernel 'crash<int>': the compile process was ended by signal 9 (Killed)");
  EXPECT_TRUE(compile(service, "k"));
}

TEST_F(Compiling, ARefusalNamesTheKernelAndIsNotCached) {
  CompileService service = make_service();
  const Expected<CompiledKernel> refused = compile(service, "wrong");
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().message, "cannot compile kernel 'wrong<int>': a.cu:3: no good");
  EXPECT_TRUE(cache.files().empty());
}

TEST_F(Compiling, AMissingCompilerIsNamed) {
  std::filesystem::remove(installation.compile_program());
  CompileService service = make_service();
  const Expected<CompiledKernel> missing = compile(service, "k");
  ASSERT_FALSE(missing);
  EXPECT_NE(missing.error().message.find(installation.compile_program()), std::string::npos);
}

} // namespace
} // namespace heddle
