#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace testd {

/// A thread for work on disk that nobody should have to wait for.
class Janitor {
 public:
  /// `sweep` is called at the start, every few minutes, and after tasks; but never for more than a small part
  /// of the time.
  explicit Janitor(std::function<void()> sweep);
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  /// Finishes the tasks.
  ~Janitor();

  void post(std::function<void()> task);

 private:
  void work();

  std::function<void()> sweep_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool leaving_ = false;
  std::thread thread_;
};

}  // namespace testd
