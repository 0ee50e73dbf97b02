// Applies a function by the name that a formula gives it.
#pragma once

#include <string>
#include <vector>

#include "formula/parse.hpp"

namespace beadwork::formula {

bool is_function(const std::string& name, const Scope& scope);

/// The function, differentiated `primes` times, of the arguments. Throws InputError.
Expr apply_function(const std::string& name, int primes, const std::vector<Expr>& arguments,
                    const Scope& scope);

/// Throws the InputError for a call of something that is no function.
[[noreturn]] void refuse_function(const std::string& name, const Scope& scope);

}  // namespace beadwork::formula
