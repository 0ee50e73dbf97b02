// Small helpers for text that people typed. None depends on the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beadwork {

/// What a search in a text gives when it finds nothing.
inline constexpr std::size_t nowhere = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_name_part(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// Whether a byte of UTF-8 is any but the first of its character.
constexpr bool continues_character(char c) {
  return (static_cast<unsigned char>(c) & 0xc0U) == 0x80U;
}

/// Letters, digits and underscores, not starting with a digit.
bool is_identifier(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// The parts between separators, leaving alone those in parentheses.
std::vector<std::string> split_list(std::string_view text, char separator);

/// Replaces the minus signs, spaces and operators of word processors with their ASCII forms.
std::string plain_symbols(std::string_view text);

/// The text in double quotes for a message, shortened if it is long.
std::string in_quotes(std::string_view text);

/// A whole word as a finite number, such as `+1.5`, `1e6` or Fortran's `1.0D-3`.
std::optional<double> to_number(std::string_view word);

/// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> closest(std::string_view word,
                                   const std::vector<std::string>& candidates);

/// `did you mean "omega"?` if a candidate is close, and otherwise `otherwise`.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates,
                         const std::string& otherwise);

}  // namespace beadwork
