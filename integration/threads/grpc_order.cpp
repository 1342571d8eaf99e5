// The system's gRPC and Abseil are not instrumented, and lock with atomics and futexes, so ThreadSanitizer
// cannot see that they order anything. These definitions take the place of the shared libraries' own, call
// them, and tell it of the order that each guarantees.

#include <absl/synchronization/mutex.h>
#include <dlfcn.h>
#include <grpc/grpc.h>
#include <grpcpp/support/server_callback.h>

#include <cstdlib>
#include <cstring>

extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);

namespace {

/// The definition that `ours` hides. A method is called as a function whose first argument is the object.
template <class Signature, class Function>
Signature* hiddenBy(Function ours) {
  void* address = nullptr;
  // NOLINTNEXTLINE(bugprone-*-pointer-*)
  std::memcpy(&address, &ours, sizeof address);
  Dl_info symbol{};
  if (::dladdr(address, &symbol) == 0 || symbol.dli_sname == nullptr) std::abort();
  return reinterpret_cast<Signature*>(::dlsym(RTLD_NEXT, symbol.dli_sname));
}

}  // namespace

// What comes before the start of an operation comes before its completion.

// Private to gRPC, which calls it for each batch of a call and for each call that a server accepts.
bool grpc_cq_begin_op(grpc_completion_queue* cq, void* tag) {
  static auto* const real = hiddenBy<decltype(grpc_cq_begin_op)>(&grpc_cq_begin_op);
  if (tag != nullptr) __tsan_release(tag);
  return real(cq, tag);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline, void* reserved) {
  static auto* const real = hiddenBy<decltype(grpc_completion_queue_next)>(&grpc_completion_queue_next);
  const grpc_event event = real(cq, deadline, reserved);
  if (event.type == GRPC_OP_COMPLETE && event.tag != nullptr) __tsan_acquire(event.tag);
  return event;
}

// Every other reaction of a call comes before its OnDone, even if the library itself drops the last
// reference.

void grpc::internal::ServerCallbackCall::ScheduleOnDone(bool inline_ondone) {
  static auto* const real = hiddenBy<void(ServerCallbackCall*, bool)>(&ServerCallbackCall::ScheduleOnDone);
  __tsan_acquire(&callbacks_outstanding_);
  real(this, inline_ondone);
}

// What comes before an unlock comes before the next lock.

void absl::Mutex::Lock() {
  static auto* const real = hiddenBy<void(Mutex*)>(&Mutex::Lock);
  real(this);
  __tsan_acquire(this);
}

bool absl::Mutex::TryLock() {
  static auto* const real = hiddenBy<bool(Mutex*)>(&Mutex::TryLock);
  const bool locked = real(this);
  if (locked) __tsan_acquire(this);
  return locked;
}

void absl::Mutex::Unlock() {
  static auto* const real = hiddenBy<void(Mutex*)>(&Mutex::Unlock);
  __tsan_release(this);
  real(this);
}

void absl::CondVar::Wait(Mutex* mu) {
  static auto* const real = hiddenBy<void(CondVar*, Mutex*)>(&CondVar::Wait);
  __tsan_release(mu);
  real(this, mu);
  __tsan_acquire(mu);
}

bool absl::CondVar::WaitWithDeadline(Mutex* mu, Time deadline) {
  static auto* const real = hiddenBy<bool(CondVar*, Mutex*, Time)>(&CondVar::WaitWithDeadline);
  __tsan_release(mu);
  const bool timedOut = real(this, mu, deadline);
  __tsan_acquire(mu);
  return timedOut;
}

bool absl::CondVar::WaitWithTimeout(Mutex* mu, Duration timeout) {
  return WaitWithDeadline(mu, Now() + timeout);
}
