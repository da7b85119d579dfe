#include "jobdoc/config/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "jobdoc/util/error.hpp"
#include "jobdoc/util/text.hpp"

namespace jobdoc {
namespace {

constexpr std::size_t kTextFileBytes = std::size_t{16} << 20;

std::optional<std::string> from_utf16(std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::optional<std::string> saved_text(std::string bytes) {
  // PowerShell's ">" and Notepad's "Unicode" write UTF-16.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf16(std::move(bytes));
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

std::string read_text_file(const std::string& path) {
  const auto failure = [&] { return UsageError(fmt::format("{}: {}", path, to_lower(std::strerror(errno)))); };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw failure();
  std::string bytes;
  std::array<char, 1 << 14> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    bytes.append(buffer.data(), size);
    if (bytes.size() > kTextFileBytes) throw UsageError(path + ": over 16 MiB, too large for a configuration file");
  }
  if (std::ferror(file.get())) throw failure();
  auto text = saved_text(std::move(bytes));
  if (!text) throw UsageError(path + ": cannot be read as UTF-16", "save it as UTF-8");
  return std::move(*text);
}

}  // namespace jobdoc
