#include "config/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace beadwork::config {
namespace {

[[noreturn]] void refuse_encoding(const std::string& origin) {
  throw InputError(origin + ": this is not UTF-8 text; save the file as plain text in UTF-8");
}

}  // namespace

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 16384> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.starts_with("\x89HDF\r\n\x1a\n")) {
      throw InputError(fmt::format(
          "{0}: it is a result file (HDF5), and text is needed here; read it with \"beadwork show "
          "{0}\", or continue it by giving its config with \"-o {0} --resume\"",
          file.string()));
    }
    if (text.size() > limit) {
      throw InputError(
          fmt::format("{}: the file is over the limit of {} bytes; check that it is the right one, "
                      "or shorten it",
                      file.string(), limit));
    }
  }
  if (!stream.eof()) {
    throw InputError(fmt::format("{}: cannot read it ({}); check the file's name and folder",
                                 file.string(), std::generic_category().message(errno)));
  }
  return text;
}

void require_text(std::string_view text, const std::string& origin) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
    if (code == utf::illegal || code == utf::incomplete) refuse_encoding(origin);
    if (code < ' ' && code != '\t' && code != '\f') {
      throw InputError(fmt::format("{}: it holds control character {}; remove it", origin, code));
    }
  }
}

Lines::Lines(std::string_view text, std::string name) : name_(std::move(name)), rest_(text) {
  if (text.find('\0') != std::string_view::npos) refuse_encoding(name_ + ":1");
  if (rest_.ends_with('\x1a')) rest_.remove_suffix(1);  // the end-of-file mark of DOS
}

bool Lines::next() {
  if (rest_.empty()) return false;
  const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
  line_ = rest_.substr(0, end);
  rest_.remove_prefix(end);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (line_.starts_with(byte_order_mark)) line_.remove_prefix(byte_order_mark.size());
  ++number_;
  return true;
}

std::string Lines::origin() const { return fmt::format("{}:{}", name_, std::max(number_, 1)); }

}  // namespace beadwork::config
