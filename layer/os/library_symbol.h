#pragma once

#include "base/os/process.h"

// Declares a member NAME that points to PREFIXNAME in a library that is opened at run time, or is null.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define SIGHTLINE_LIBRARY_SYMBOL(library, prefix, name) \
  decltype(prefix##name)* name =                        \
      ::sightline::layer::find_symbol<decltype(prefix##name)>(library, #prefix #name)
// NOLINTEND(bugprone-macro-parentheses)

namespace sightline::layer {

template <class Symbol>
Symbol* find_symbol(const char* library, const char* name) {
  return reinterpret_cast<Symbol*>(os::find_library_symbol(library, name));
}

}  // namespace sightline::layer
