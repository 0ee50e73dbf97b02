// The signals that ask a run to save and stop: SIGINT, SIGTERM and SIGUSR1.
//
// OpenCL drivers and their compilers install handlers of their own at any time. So the signals are
// not handled but blocked, in every thread and child process, and looked for among those pending.
#pragma once

namespace beadwork::app {

/// Call it before any thread starts.
void hold_stop_signals();
[[nodiscard]] bool stop_requested();

/// Makes a closed pipe or a file-size limit fail the write, which is reported, instead of killing
/// the process. Call it before any thread starts.
void hold_write_signals();

}  // namespace beadwork::app
