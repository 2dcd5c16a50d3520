#pragma once

#include "app/runs/job_chain.hpp"
#include "cli/command.hpp"

// --after, for `submit` and `run`.
namespace gpujob::cli {

Option after_option();

// Whether it names a scheduler's id, for which the default site is this machine's cluster.
bool is_after_job(const Arguments& arguments);

// Those that the site's scheduler is to wait for. Nothing after Ctrl-C.
std::optional<app::Parents> await_parents(Workspace& workspace, const Site& site,
                                          const Arguments& arguments);

}  // namespace gpujob::cli
