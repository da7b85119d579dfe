#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "jobdoc/io/access.hpp"
#include "jobdoc/io/stream.hpp"
#include "jobdoc/util/json.hpp"

namespace jobdoc::io {

struct Reply {
  long status = 0;
  std::string url;  // After redirects.
  std::string content_type;
  std::string body;

  bool ok() const { return status / 100 == 2; }
  // Throws NotFound for a 404, and InputError with the status and URL for other errors, login pages and wrong ports.
  json::Document json() const;
};

// Read-only HTTP with keep-alive, authentication and bounded retries. Safe to share between threads.
// A server that cannot be reached is an InputError; any status that it gives is a Reply.
class Http {
 public:
  explicit Http(Access access);
  ~Http();

  Reply get(const std::string& url);
  // Fetches on up to Access::connections at once, and calls `done` on this thread as replies arrive.
  void get_each(const std::vector<std::string>& urls, const std::function<void(std::size_t index, Reply)>& done);
  // The body as it arrives. Throws as Reply::json does unless the status is 2xx.
  StreamPtr open(const std::string& url);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string percent_encode(std::string_view text);
// Appends to the base's own path, so that a proxy's prefix stays.
std::string join_url(std::string_view base, std::string_view path);

}  // namespace jobdoc::io
