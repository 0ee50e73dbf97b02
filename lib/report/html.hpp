// One page of tables and figures, which needs no other file and no network.
#pragma once

#include <string>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::report {

std::string html_page(const result::Study& study, const std::string& title);
std::string html_page(const result::Timings& timings, const std::string& title);

}  // namespace beadwork::report
