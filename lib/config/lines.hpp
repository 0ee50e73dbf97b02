// Text files as numbered lines.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace beadwork::config {

/// The file's bytes. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

/// Throws InputError, naming `origin`, unless the text is UTF-8 without control characters.
void require_text(std::string_view text, const std::string& origin);

/// Steps through lines that end in LF, CRLF or CR, past any byte-order mark.
class Lines {
 public:
  Lines(std::string_view text, std::string name);

  /// Moves to the next line, if there is one.
  bool next();

  [[nodiscard]] std::string_view text() const { return line_; }
  [[nodiscard]] std::string origin() const;  ///< `well.ini:12`

 private:
  std::string name_;
  std::string_view rest_, line_;
  int number_ = 0;
};

}  // namespace beadwork::config
