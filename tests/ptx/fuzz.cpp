// Any text gives an image or an error that names a line. HEDDLE_FUZZ_ROUNDS makes the run longer,
// and --gtest_random_seed with --gtest_shuffle makes it another.
#include "ptx/front_end.h"
#include "ptx/seeds.h"

#include <gtest/gtest.h>
#include <llvm/Support/Signals.h>

#include <iostream>
#include <random>
#include <regex>

namespace {

using Words = std::vector<std::string>;

Words split(const std::string& text, const char* pattern) {
  const std::regex word(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), word), {}};
}

/// Changes a few of a text's tokens, mostly for others of their kind, so that it often still
/// parses.
class Mutator {
public:
  explicit Mutator(const Words& texts) : random_(testing::UnitTest::GetInstance()->random_seed()) {
    if (!GTEST_FLAG_GET(shuffle))
      random_.seed();
    for (const std::string& text : texts)
      seeds_.push_back(split(text, R"(//.*\n|\s+|[.%]?\w+|[^])"));
    for (const Words& seed : seeds_)
      for (const std::string& token : seed)
        by_kind_[kind_of(token)].push_back(token);
    for (const char* number : {"4294967296", "0xffffffffffffffff", "1e999", "0f7fc00000", "0d1"})
      by_kind_['0'].insert(by_kind_['0'].end(), 10, number);
  }

  std::string next() {
    Words tokens = pick(seeds_);
    for (std::size_t changes = 1 + below(3); changes > 0; --changes) {
      // Most go near the end, where a short seed has its one instruction.
      const std::size_t reach = below(2) ? tokens.size() : std::min<std::size_t>(tokens.size(), 40);
      change(tokens[tokens.size() - 1 - below(reach)]);
    }
    return std::accumulate(tokens.begin(), tokens.end(), std::string());
  }

private:
  static char kind_of(const std::string& token) {
    const unsigned char first = token.front();
    return first == '.' ? '.' : std::isdigit(first) ? '0' : std::isalpha(first) ? 'a' : ' ';
  }

  void change(std::string& token) {
    const std::string& alike = pick(by_kind_[kind_of(token + " ")]);
    switch (below(8)) {
    case 0: token.clear(); break;
    case 1: token += alike; break;
    case 2: token = pick(pick(seeds_)); break;
    case 3: token += static_cast<char>(below(256)); break;
    default: token = alike;
    }
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class T> const T& pick(const std::vector<T>& all) { return all[below(all.size())]; }

  std::mt19937 random_;
  std::vector<Words> seeds_;
  std::map<char, Words> by_kind_;
};

TEST(PtxFuzz, AnyTextGivesAnImageOrNamesALine) {
  const Words seeds = seed_modules();
  for (const std::string& seed : seeds)
    if (const auto reply = link_modules({{"a.ptx", seed}}); !reply)
      ADD_FAILURE() << reply.error().message;

  static std::string text;
  llvm::sys::AddSignalHandler([](void*) { std::cerr << "The text was:\n" << text; }, nullptr);
  const char* asked = std::getenv("HEDDLE_FUZZ_ROUNDS");
  const int rounds = asked ? std::stoi(asked) : 20'000;
  const std::regex names_a_line(R"(^a\.ptx:\d+: error: )");
  Mutator mutator(seeds);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    text = mutator.next();
    const auto reply = link_modules({{"a.ptx", text}});
    accepted += reply.has_value();
    ASSERT_TRUE(reply || std::regex_search(reply.error().message, names_a_line))
        << reply.error().message << " for\n"
        << text;
  }
  EXPECT_GT(accepted, rounds / 50) << "the changes are too wild to reach far";
}

} // namespace
