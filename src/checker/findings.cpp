#include "checker/findings.h"

#include "protocol/encoding.h"
#include "support/files.h"
#include "support/log.h"

#include <algorithm>

namespace heddle::checker {

namespace {

/// One line of source may be many sites, as in a template or a copy of a struct.
std::string lines_of(const Trace& trace) {
  std::string lines;
  for (const SourceLocation& frame : trace.frames)
    lines += frame.str() + ' ';
  for (const HostFrame& frame : trace.host_frames)
    lines += fmt::format("{:x} ", frame.offset);
  return lines;
}

} // namespace

void Findings::add(Key key, const std::function<Finding()>& describe) {
  if (!checks_.has(key.kind) && key.kind != Check::Fault)
    return;
  const std::scoped_lock lock(mutex_);
  if (const auto known = by_key_.find(key); known != by_key_.end()) {
    ++all_[known->second].count;
    return;
  }

  Finding finding = describe();
  finding.kind = key.kind;
  finding.is_note = key.is_note;
  std::vector<std::string> lines{fmt::format("{} {}", name_of(key.kind), key.is_note),
                                 finding.traces.empty() ? finding.summary
                                                        : lines_of(finding.traces[0])};
  if (key.other_place != 0)
    lines.push_back(lines_of(finding.traces[1]));
  std::ranges::sort(lines);

  const auto [entry, is_new] = by_lines_.emplace(std::move(lines), all_.size());
  by_key_[key] = entry->second;
  if (!is_new) {
    ++all_[entry->second].count;
    return;
  }
  all_.push_back(std::move(finding));
  write();
}

void Findings::save() {
  const std::scoped_lock lock(mutex_);
  write();
}

void Findings::write() const {
  const std::filesystem::path draft = file_.string() + ".draft";
  if (const Status written = write_file(draft, encode(all_)); !written)
    log_once(written.error().message);
  std::error_code reported_above;
  std::filesystem::rename(draft, file_, reported_above);
}

} // namespace heddle::checker
