#include "tools/cc/images.h"

#include "protocol/image.h"

namespace heddle::cc {

Expected<std::vector<Bytes>> linked_images(const Arguments& files, CompileProcess& compiler) {
  const std::string_view magic = text_of(std::as_bytes(std::span(&image_magic, 1)));
  std::vector<Bytes> images;
  LinkRequest relocatable;
  for (const std::string& file : files) {
    const Bytes contents = HEDDLE_TRY(read_file(file));
    const std::string_view text = text_of(contents);
    // Images carry their own length and digest, so finding them needs no knowledge of the file.
    for (auto at = text.find(magic); at != std::string_view::npos; at = text.find(magic, at + 1)) {
      const ByteView rest = ByteView(contents).subspan(at);
      if (rest.size() < sizeof(ImageHeader))
        break;
      const Expected<ImageHeader> header = read_image_header(rest.data());
      if (!header || header->length > rest.size())
        continue;
      const ByteView bytes = rest.first(header->length);
      if (const Expected<Image> image = read_image(bytes))
        (image->relocatable ? relocatable.images : images).push_back(copy_bytes(bytes));
    }
  }
  if (!relocatable.images.empty())
    images.push_back(HEDDLE_TRY(compiler.ask(std::move(relocatable))).image);
  return images;
}

} // namespace heddle::cc
