// Entries of the cache. The first byte says what the rest is: an entry's whole file, or one kind of
// reply, which is stored with a sound checksum and then loaded and decoded.
#include "support/cache.h"

#include "protocol/encoding.h"
#include "protocol/messages.h"
#include "readers/reader.h"
#include "readers/scratch.h"
#include "runtime/precompiled.h"

namespace heddle::readers {
namespace {

enum Kind : char {
  File = 'f',
  HostCode = 'h',
  GpuCode = 'g',
  Linked = 'l',
  Answer = 'a',
  Ahead = 'p'
};

constexpr Digest key{1, 2};

const DiskCache& cache() {
  static const DiskCache cache(scratch_folder());
  return cache;
}

const std::filesystem::path& entry_file() {
  static const std::filesystem::path file = [] {
    std::ignore = cache().store(key, {});
    return std::filesystem::directory_iterator(scratch_folder() / key.hex().substr(0, 1))->path();
  }();
  return file;
}

Status try_file(ByteView file) {
  HEDDLE_TRY(write_file(entry_file(), file));
  const std::optional<Bytes> contents = cache().load(key);
  if (!contents)
    return user_error(ErrorCode::NotFound, "the entry is forgotten");
  std::ignore = cache().store(key, *contents);
  HEDDLE_ASSERT(text_of(read_file(entry_file()).value()) == text_of(file));
  return {};
}

template <class Reply> Status try_reply(ByteView contents) {
  std::ignore = cache().store(key, contents);
  const Bytes loaded = cache().load(key).value();
  HEDDLE_ASSERT(text_of(loaded) == text_of(contents));
  const std::optional<Reply> reply = decode<Reply>(loaded);
  if (!reply)
    return user_error(ErrorCode::NotFound, "the reply is malformed");
  HEDDLE_ASSERT(encode(*reply).size() == contents.size());
  if constexpr (std::is_same_v<Reply, CompiledKernel>)
    for (const Site& site : reply->sites.sites)
      HEDDLE_ASSERT(reply->sites.stack_of(site).size() <= reply->sites.frames.size());
  return {};
}

std::string input_of(Kind kind, ByteView rest) { return char{kind} + std::string(text_of(rest)); }

std::string host_code_with(SiteTable sites) {
  return input_of(HostCode, encode(CompiledKernel{.object = Bytes(16),
                                                  .prospects = {.arguments = {{0, 4, 64}}},
                                                  .sites = std::move(sites),
                                                  .remarks = {{.text = "gathers"}},
                                                  .listings = {{"s", "ret"}}}));
}

} // namespace

Status try_reading(std::string_view input) {
  if (input.empty())
    return {};
  const ByteView rest = bytes_of(input.substr(1));
  switch (input.front()) {
  case HostCode: return try_reply<CompiledKernel>(rest);
  case GpuCode: return try_reply<GpuKernel>(rest);
  case Ahead: return try_reply<Precompiled>(rest);
  case Linked: return try_reply<ImageReply>(rest);
  case Answer: return try_reply<Response<LocateRequest>>(rest);
  default: return try_file(rest);
  }
}

std::vector<Case> cases() {
  const std::filesystem::path& file = entry_file();
  std::ignore = cache().store(key, bytes_of("contents"));
  const std::string entry = input_of(File, read_file(file).value());
  const std::string linked = input_of(Linked, encode(ImageReply{Bytes(8), {"symbol"}}));
  const std::string forgotten = "the entry is forgotten";
  const std::string malformed = "the reply is malformed";
  return {
      {"entry", entry},
      {"entry-changed", std::string(entry).replace(1, 1, "C"), forgotten},
      {"entry-cut-short", entry.substr(0, entry.size() - 1), forgotten},
      {"entry-empty", input_of(File, {}), forgotten},
      {"host-code", host_code_with({{{.frame = 2}}, {{}, {.caller = 0}, {.caller = 1}}})},
      {"stray-frame", host_code_with({{{.frame = 7}}, {}})},
      {"circular-frames", host_code_with({{{.frame = 1}}, {{}, {.caller = 2}, {.caller = 1}}})},
      {"gpu-code", input_of(GpuCode, encode(GpuKernel{.code = Bytes(8),
                                                      .opencl = {"a.cu:1", Bytes(16), {8}},
                                                      .remarks = {{.text = "spills"}}}))},
      {"precompiled", input_of(Ahead, encode(Precompiled{{{Variant(), CompiledKernel()}},
                                                         {{GpuTarget(), GpuKernel()}}}))},
      {"linked", linked},
      {"linked-with-more", linked + '\0', malformed},
      {"endless-image", input_of(Linked, encode(UINT64_MAX)), malformed},
      {"located", input_of(Answer, encode(Response<LocateRequest>(LocateReply{{{{.line = 1}}}})))},
      {"error", input_of(Answer, encode(Response<LocateRequest>(Error{.message = "no"})))},
      {"unknown-alternative", input_of(Answer, encode(std::uint8_t{2})), malformed},
  };
}

} // namespace heddle::readers
