#include "jobdoc/render/document.hpp"

#include "jobdoc/util/text.hpp"

namespace jobdoc::render {

Text& Text::operator+=(const Text& more) {
  spans.insert(spans.end(), more.spans.begin(), more.spans.end());
  return *this;
}

std::string Text::plain() const {
  std::string text;
  for (const Span& span : spans) text += span.text;
  return text;
}

Tone tone_of(Severity severity) {
  constexpr std::array kTones{Tone::Good, Tone::Low, Tone::Moderate, Tone::Severe, Tone::Critical};
  return kTones.at(static_cast<std::size_t>(severity));
}

Text severity_text(std::optional<Severity> severity) {
  if (!severity) return muted("no data");
  constexpr std::array kLabels{"ok", "LOW", "MODERATE", "SEVERE", "CRITICAL"};
  return {kLabels.at(static_cast<std::size_t>(*severity)), tone_of(*severity)};
}

Text prose(std::string_view text) {
  const auto parts = split(text, '`');
  if (parts.size() % 2 == 0) return text;
  Text marked;
  for (std::size_t i = 0; i < parts.size(); ++i) marked += i % 2 == 1 ? literal(parts[i]) : Text(parts[i]);
  return marked;
}

}  // namespace jobdoc::render
