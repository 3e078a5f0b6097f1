// The engine's process. Nothing that it does, dying or hanging included, harms the compiler.

#pragma once

#include "Wire.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <dlfcn.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitopt {

/// Keeps this thread and a child on this thread's core, while the two take turns. Waking another core costs
/// more than optimising a small function, above all in a virtual machine. A refusal only costs that time.
class SharedCore {
public:
  explicit SharedCore(pid_t Child) {
    int Core = sched_getcpu();
    IsPinned = Core >= 0 && !sched_getaffinity(0, sizeof Allowed, &Allowed);
    if (!IsPinned)
      return;
    cpu_set_t Only{};
    CPU_SET(Core, &Only);
    sched_setaffinity(0, sizeof Only, &Only);
    sched_setaffinity(Child, sizeof Only, &Only);
  }
  SharedCore(const SharedCore &) = delete;

  ~SharedCore() {
    if (IsPinned)
      sched_setaffinity(0, sizeof Allowed, &Allowed);
  }

private:
  cpu_set_t Allowed;
  bool IsPinned;
};

class Process {
public:
  Process() = default;
  Process(const Process &) = delete;
  ~Process() { stop(); }

  bool running() const { return Socket >= 0; }

  /// Whether the engine has been silent for longer than `timeLimit`.
  bool timedOut() const { return TimedOut; }

  /// How many seconds to wait for the engine, or 0 for no limit.
  static unsigned timeLimit() {
    unsigned Seconds;
    return StringRef(getenv("BITOPT_ENGINE_TIMEOUT")).getAsInteger(10, Seconds) ? 60 : Seconds;
  }

  Error start() {
    std::string Path = enginePath();
    int Ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
      return createStringError("cannot make a socket: " + sys::StrError());
    posix_spawn_file_actions_t Actions;
    posix_spawn_file_actions_init(&Actions);
    posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDOUT_FILENO);
    char Command[] = "engine";
    char *Args[] = {Path.data(), Command, nullptr};
    int Code = posix_spawn(&Child, Path.c_str(), &Actions, nullptr, Args, environ);
    posix_spawn_file_actions_destroy(&Actions);
    close(Ends[1]);
    if (Code) {
      close(Ends[0]);
      return createStringError("cannot run " + Path + ": " + sys::StrError(Code));
    }
    Socket = Ends[0];
    TimedOut = false;
    timeval Limit{timeLimit(), 0};
    for (int Direction : {SO_SNDTIMEO, SO_RCVTIMEO})
      setsockopt(Socket, SOL_SOCKET, Direction, &Limit, sizeof Limit);
    return Error::success();
  }

  /// Ends the conversation and waits, so that the engine's reports come before the compiler exits.
  void stop() {
    if (!running())
      return;
    shutdown(Socket, SHUT_WR);
    // The engine has nothing more to say, so this returns when it exits, or at the time limit.
    if (Word Unexpected; !TimedOut)
      receive(Unexpected);
    kill(Child, SIGKILL);
    close(std::exchange(Socket, -1));
    sys::RetryAfterSignal(-1, waitpid, Child, nullptr, 0);
  }

  /// Sends a message and receives the answer. Returns false if the engine has gone or timed out.
  bool exchange(ArrayRef<Word> Message, Words &Answer) {
    SharedCore Turns(Child);
    Word Length;
    if (!send(Message) || !receive(Length))
      return false;
    // The buffer grows as words arrive, so a wild length costs no memory.
    constexpr size_t Step = 1 << 16;
    for (Answer.clear(); Answer.size() < Length;) {
      size_t Start = Answer.size();
      Answer.resize_for_overwrite(std::min<size_t>(Length, Start + Step));
      if (!receive(MutableArrayRef(Answer).drop_front(Start)))
        return false;
    }
    return true;
  }

private:
  /// The wrappers name the engine in the environment; `bitopt flags` puts it beside the plugin.
  static std::string enginePath() {
    if (const char *Path = getenv("BITOPT_ENGINE"))
      return Path;
    Dl_info Plugin{};
    dladdr(reinterpret_cast<void *>(&enginePath), &Plugin);
    return (sys::path::parent_path(Plugin.dli_fname) + "/bitopt").str();
  }

  /// Repeats `Move`, a `send` or a `recv`, until it has moved `Size` bytes.
  template <typename Fn, typename Byte> bool transfer(Fn Move, Byte *Data, size_t Size, int Flags) {
    for (size_t Moved = 0; Moved < Size;) {
      ssize_t Count = sys::RetryAfterSignal(-1, Move, Socket, Data + Moved, Size - Moved, Flags);
      if (Count <= 0) {
        TimedOut = Count < 0 && errno == EAGAIN;
        return false;
      }
      Moved += Count;
    }
    return true;
  }

  bool send(ArrayRef<Word> W) {
    // Without the flag, writing to a dead engine would kill the compiler with SIGPIPE.
    return transfer(::send, reinterpret_cast<const char *>(W.data()), W.size() * sizeof(Word), MSG_NOSIGNAL);
  }

  bool receive(MutableArrayRef<Word> W) {
    return transfer(::recv, reinterpret_cast<char *>(W.data()), W.size() * sizeof(Word), 0);
  }

  int Socket = -1;
  pid_t Child = 0;
  bool TimedOut = false;
};

} // namespace bitopt
