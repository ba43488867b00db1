#include "tools/heddle/sarif.h"

#include "tools/heddle/json_file.h"

#include <cctype>

namespace heddle {
namespace {

using nlohmann::json;

/// In a SARIF message, brackets would make a link and braces a placeholder.
json sarif_message(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == '\\')
      plain += '\\';
    plain.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return {{"text", plain}};
}

std::string uri_of(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path)
    uri += std::isalnum(byte) ||
                   std::string_view("/-._~").find(static_cast<char>(byte)) != std::string_view::npos
               ? std::string(1, static_cast<char>(byte))
               : fmt::format("%{:02X}", byte);
  return uri;
}

json sarif_location(const SourceLocation& frame) {
  json physical{{"artifactLocation", {{"uri", uri_of(frame.file)}}}};
  if (frame.line != 0)
    physical["region"] = {{"startLine", frame.line}};
  return {{"physicalLocation", physical},
          {"logicalLocations", json::array({{{"name", frame.function}, {"kind", "function"}}})}};
}

json sarif_result(const Finding& finding) {
  json result{{"ruleId", name_of(finding.kind)},
              {"level", finding.is_note ? "note" : "error"},
              {"message", sarif_message(finding.summary)},
              {"occurrenceCount", finding.count}};
  for (const Trace& trace : finding.traces) {
    json stack{{"message", sarif_message(trace.heading)}, {"frames", json::array()}};
    for (const SourceLocation& frame : trace.frames)
      stack["frames"].push_back({{"location", sarif_location(frame)}});
    if (std::ranges::count(result["stacks"], stack) == 0)
      result["stacks"].push_back(stack);
    if (!trace.frames.empty() && !result.contains("locations"))
      result["locations"].push_back(sarif_location(trace.frames.front()));
  }
  return result;
}

} // namespace

Status write_sarif(const std::filesystem::path& file, std::span<const Finding> findings) {
  json driver{{"name", "Heddle"}, {"version", HEDDLE_VERSION}};
  for (const std::string_view name : check_names)
    driver["rules"].push_back({{"id", name}});
  json run{{"tool", {{"driver", driver}}}, {"results", json::array()}};
  for (const Finding& finding : findings)
    run["results"].push_back(sarif_result(finding));
  return write_json(file, {{"version", "2.1.0"}, {"runs", json::array({run})}}, 2);
}

} // namespace heddle
