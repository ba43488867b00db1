// A reader as libFuzzer's target. If the last argument is a folder, the cases are put there first.
#include "readers/reader.h"
#include "support/files.h"

using namespace heddle;

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* count, char*** arguments) {
  if (const std::filesystem::path corpus = (*arguments)[*count - 1]; is_directory(corpus))
    for (const readers::Case& each : readers::cases())
      HEDDLE_ASSERT(write_file(corpus / each.name, bytes_of(each.input)));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* input, std::size_t size) {
  const Status outcome = readers::try_reading({input, size});
  HEDDLE_ASSERT(outcome || !outcome.error().message.empty());
  return 0;
}
