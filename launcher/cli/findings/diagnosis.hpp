#pragma once

#include "model/site.hpp"

// What `submit`, `bench` and `run` tell the user by themselves, on stderr.
namespace gpujob::cli {

// Prints the script's findings. False if one of them is an error.
bool check_before_submit(const NamedText& script, const Site& site);
// Prints the cause of a failed job, if its log shows one.
void print_diagnosis(const NamedText& log, const Site& site);

}  // namespace gpujob::cli
