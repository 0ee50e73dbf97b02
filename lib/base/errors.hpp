// The two kinds of failure. The library throws them; the program prints them and exits.
#pragma once

#include <stdexcept>

namespace beadwork {

/// The user asked for something wrong or ambiguous. The text says where, what and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A device, a file or the operating system failed.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace beadwork
